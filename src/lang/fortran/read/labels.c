/* Which labels are jumped to. */
#include "lang/fortran/read/body.h"

#include <string.h>

static int label_at(const char *text)
{
    return line_skip_digits(text) - text <= 9 ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

Label *fortran_label(Body *body, int number)
{
    Label *label = g_hash_table_lookup(body->labels, GINT_TO_POINTER(number));
    if (!label) {
        label = ARENA_NEW(body->reader->arena, Label);
        g_hash_table_insert(body->labels, GINT_TO_POINTER(number), label);
    }
    return label;
}

const char *fortran_after_do(const char *keywords, int *label)
{
    const char *text = line_after(keywords, "do");
    if (!text)
        return NULL;
    *label = g_ascii_isdigit(*text) ? label_at(text) : 0;
    text = line_skip_digits(text);
    text += *text == ',';
    bool is_loop =
        !*text || line_starts_with_any(text, "while( concurrent(") || *line_skip_name(text) == '=';
    return is_loop ? text : NULL;
}

static const char *after_condition(const char *text)
{
    return line_after(text, "if(") && !line_assignment(text) ? line_skip_group(text + 2) : text;
}

static void add_label(Arena *arena, StringList *labels, const char *text)
{
    if (text && g_ascii_isdigit(*text) && strchr(",)t", *line_skip_digits(text)))
        VECTOR_PUSH(arena, labels, arena_printf(arena, "%d", label_at(text)));
}

StringList fortran_jump_labels(Arena *arena, const char *text)
{
    StringList labels = {0};
    text = after_condition(after_condition(text));
    if (line_assignment(text))
        return labels;
    const char *list = line_after(text, "goto");
    add_label(arena, &labels, list ? list : line_after(text, "assign"));
    if (g_ascii_isdigit(*text))
        add_label(arena, &labels, text);
    bool is_list = list || g_ascii_isdigit(*text), is_call = line_after(text, "call") != NULL;
    bool is_transfer = line_starts_with_any(
        text, "read write open close inquire backspace endfile rewind flush wait decode encode");
    const char *at = g_ascii_isdigit(*text) ? line_find(text, ",") : line_find(text, "(");
    for (; (is_list || is_call || is_transfer) && (*at == '(' || *at == ',');
         at = line_find(at + 1, ",")) {
        if (is_list)
            add_label(arena, &labels, at + 1);
        else if (is_call && (at[1] == '*' || at[1] == '&'))
            add_label(arena, &labels, at + 2);
        else if (is_transfer && line_starts_with_any(at + 1, "err= end= eor="))
            add_label(arena, &labels, at + 1 + strlen("err="));
    }
    return labels;
}

bool fortran_ends_iteration(Body *body, const LogicalLine *line, int number)
{
    const Label *label = fortran_label(body, number);
    const LogicalLine *lines = body->reader->scanned->lines.items;
    int index = (int)(line - lines);
    if (!label->innermost || index < label->innermost || index >= label->line)
        return false;
    const char *terminal = line_keywords(&lines[label->line - 1]);
    return (g_str_equal(terminal, "continue") || line_after(terminal, "enddo")) &&
           line->kind == LINE_CODE && !line->is_included && !line->is_interrupted &&
           !line->macros.count;
}

static void note_jumps(Body *body, const LogicalLine *line)
{
    const char *text = line->text + line->start, *plain = line_after(after_condition(text), "goto");
    StringList targets = fortran_jump_labels(body->reader->arena, text);
    for (int i = 0; i < targets.count; i++) {
        int number = label_at(targets.items[i]);
        Label *label = fortran_label(body, number);
        if (!label->line && line->kind == LINE_CODE && !body->scope->has_unseen_lines)
            fortran_fail(body->reader, line->span, "no statement has the label %d", number);
        label->is_target |=
            !plain || !g_ascii_isdigit(*plain) || !fortran_ends_iteration(body, line, number);
    }
}

void fortran_find_labels(Body *body)
{
    const LogicalLine *lines = body->reader->scanned->lines.items;
    body->labels = arena_pointer_table(body->reader->arena);
    for (int i = MAX(body->scope->header, 0); i <= body->end; i++) {
        int number = 0;
        if (lines[i].label && fortran_label(body, lines[i].label)->line &&
            lines[i].kind == LINE_CODE)
            fortran_fail(body->reader, lines[i].label_span, "the label %d is defined twice",
                         lines[i].label);
        if (lines[i].label)
            fortran_label(body, lines[i].label)->line = i + 1;
        if (fortran_after_do(line_keywords(&lines[i]), &number) && number)
            fortran_label(body, number)->innermost = i + 1;
    }
    for (int i = body->scope->first_statement; i < body->end; i++)
        if (lines[i].kind == LINE_CODE || lines[i].kind == LINE_CONDITIONAL)
            note_jumps(body, &lines[i]);
}
