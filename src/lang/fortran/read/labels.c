/* Which labels are jumped to. */
#include "lang/fortran/read/body.h"

#include <string.h>

static int label_at(const char *text)
{
    return card_skip_digits(text) - text <= 9 ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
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
    const char *text = card_after(keywords, "do");
    if (!text)
        return NULL;
    *label = g_ascii_isdigit(*text) ? label_at(text) : 0;
    text = card_skip_digits(text);
    text += *text == ',';
    bool is_loop =
        !*text || card_starts_with_any(text, "while( concurrent(") || *card_skip_name(text) == '=';
    return is_loop ? text : NULL;
}

static const char *after_condition(const char *text)
{
    return card_after(text, "if(") && !card_assignment(text) ? card_skip_group(text + 2) : text;
}

static void add_label(Arena *arena, StringList *labels, const char *text)
{
    if (text && g_ascii_isdigit(*text) && strchr(",)t", *card_skip_digits(text)))
        VECTOR_PUSH(arena, labels, arena_printf(arena, "%d", label_at(text)));
}

StringList fortran_jump_labels(Arena *arena, const char *text)
{
    StringList labels = {0};
    text = after_condition(after_condition(text));
    if (card_assignment(text))
        return labels;
    const char *list = card_after(text, "goto");
    add_label(arena, &labels, list ? list : card_after(text, "assign"));
    if (g_ascii_isdigit(*text))
        add_label(arena, &labels, text);
    bool is_list = list || g_ascii_isdigit(*text), is_call = card_after(text, "call") != NULL;
    bool is_transfer = card_starts_with_any(
        text, "read write open close inquire backspace endfile rewind flush wait decode encode");
    const char *at = g_ascii_isdigit(*text) ? card_find(text, ",") : card_find(text, "(");
    for (; (is_list || is_call || is_transfer) && (*at == '(' || *at == ',');
         at = card_find(at + 1, ",")) {
        if (is_list)
            add_label(arena, &labels, at + 1);
        else if (is_call && (at[1] == '*' || at[1] == '&'))
            add_label(arena, &labels, at + 2);
        else if (is_transfer && card_starts_with_any(at + 1, "err= end= eor="))
            add_label(arena, &labels, at + 1 + strlen("err="));
    }
    return labels;
}

bool fortran_ends_iteration(Body *body, const Card *card, int number)
{
    const Label *label = fortran_label(body, number);
    const Card *cards = body->reader->deck->cards.items;
    int index = (int)(card - cards);
    if (!label->innermost || index < label->innermost || index >= label->card)
        return false;
    const char *terminal = card_keywords(&cards[label->card - 1]);
    return (g_str_equal(terminal, "continue") || card_after(terminal, "enddo")) &&
           card->kind == CARD_CODE && !card->is_included && !card->is_interrupted &&
           !card->macros.count;
}

static void note_jumps(Body *body, const Card *card)
{
    const char *text = card->text + card->start, *plain = card_after(after_condition(text), "goto");
    StringList targets = fortran_jump_labels(body->reader->arena, text);
    for (int i = 0; i < targets.count; i++) {
        int number = label_at(targets.items[i]);
        Label *label = fortran_label(body, number);
        if (!label->card && card->kind == CARD_CODE && !body->scope->has_unseen_lines)
            fortran_fail(body->reader, card->span, "no statement has the label %d", number);
        label->is_target |=
            !plain || !g_ascii_isdigit(*plain) || !fortran_ends_iteration(body, card, number);
    }
}

void fortran_find_labels(Body *body)
{
    const Card *cards = body->reader->deck->cards.items;
    body->labels = arena_pointer_table(body->reader->arena);
    for (int i = MAX(body->scope->header, 0); i <= body->end; i++) {
        int number = 0;
        if (cards[i].label && fortran_label(body, cards[i].label)->card &&
            cards[i].kind == CARD_CODE)
            fortran_fail(body->reader, cards[i].label_span, "the label %d stands twice",
                         cards[i].label);
        if (cards[i].label)
            fortran_label(body, cards[i].label)->card = i + 1;
        if (fortran_after_do(card_keywords(&cards[i]), &number) && number)
            fortran_label(body, number)->innermost = i + 1;
    }
    for (int i = body->scope->first_statement; i < body->end; i++)
        if (cards[i].kind == CARD_CODE || cards[i].kind == CARD_CONDITIONAL)
            note_jumps(body, &cards[i]);
}
