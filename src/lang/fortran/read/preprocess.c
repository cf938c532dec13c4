/* Macros and conditionals. */
#include "lang/fortran/read/preprocess.h"

#include <string.h>

enum { DEEPEST = 40, LONGEST_EXPANSION = 20000, ROOM_FOR_EDITS = 6 };

typedef struct {
    const Source *name;
    bool takes_arguments, is_open;
    StringList parameters;
    const char *body;
} Macro;

typedef enum { BRANCH_TAKEN, BRANCH_SOUGHT, BRANCH_PAST } Branch;

struct Preprocessor {
    Arena *arena;
    GHashTable *macros;
    VECTOR(Branch) branches;
};

typedef struct {
    Preprocessor *preprocessor;
    Arena *scratch;
    const Source *source;
    GlyphList *out;
    MacroUseList *uses;
    int budget, depth;
} Expansion;

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static void define(Preprocessor *preprocessor, const char *text)
{
    Arena *arena = preprocessor->arena;
    Macro *macro = ARENA_NEW(arena, Macro);
    char *name = arena_strndup(arena, text, word_length(text));
    text += strlen(name);
    macro->name = source_new(arena, "", name, (int)strlen(name));
    macro->takes_arguments = *text == '(';
    while (macro->takes_arguments && *text && *text != ')') {
        text = skip_blanks(text + 1);
        if (word_length(text))
            VECTOR_PUSH(arena, &macro->parameters, arena_strndup(arena, text, word_length(text)));
        text += strcspn(text, ",)");
    }
    text += macro->takes_arguments && *text;
    macro->body = g_strstrip(arena_strdup(arena, text));
    g_hash_table_insert(preprocessor->macros, name, macro);
}

/* Splits the arguments that start at the parenthesis. Returns the index after them, or 0. */
static int split_arguments(Expansion *expansion, const GlyphList *in, int at, GlyphList *arguments,
                           int wanted)
{
    while (at < in->count && g_ascii_isspace(in->items[at].letter))
        at++;
    if (at == in->count || in->items[at].letter != '(')
        return 0;
    int depth = 0, count = 0;
    for (int begin = ++at; at < in->count && expansion->budget-- > 0; at++) {
        char letter = in->items[at].is_literal ? '"' : in->items[at].letter;
        if (depth == 0 && (letter == ',' || letter == ')')) {
            if (count < wanted)
                arguments[count++] = (GlyphList){in->items + begin, at - begin, 0};
            if (letter == ')')
                return at + 1;
            begin = at + 1;
        }
        depth += (letter == '(') - (letter == ')');
    }
    return 0;
}

static int parameter_index(const Macro *macro, const char *word, size_t length)
{
    for (int i = 0; i < macro->parameters.count; i++)
        if (strlen(macro->parameters.items[i]) == length &&
            strncmp(macro->parameters.items[i], word, length) == 0)
            return i;
    return -1;
}

static GlyphList instantiate(Expansion *expansion, const Macro *macro, const GlyphList *arguments,
                             int at)
{
    GlyphList body = {0};
    char quote = 0;
    for (const char *text = macro->body; *text && expansion->budget > 0;) {
        size_t length = MAX(word_length(text), 1);
        int index = quote ? -1 : parameter_index(macro, text, length);
        bool is_literal = quote || *text == '\'' || *text == '"';
        quote = *text == quote ? 0 : quote || !is_literal ? quote : *text;
        int count = index < 0 ? (int)length : arguments[index].count;
        for (int i = 0; i < count; i++)
            VECTOR_PUSH(expansion->scratch, &body,
                        index < 0 ? (Glyph){at, text[i], is_literal, true}
                                  : arguments[index].items[i]);
        expansion->budget -= count + 1;
        text += length;
    }
    return body;
}

static void expand(Expansion *expansion, const GlyphList *in);

/* Expands the word in[begin, end) if it is a macro. Returns the index after the call, or 0. */
static int expand_word(Expansion *expansion, const GlyphList *in, int begin, int end)
{
    char name[128] = "";
    for (int i = begin; i < end && i - begin + 1 < (int)sizeof name; i++)
        name[i - begin] = in->items[i].letter;
    Macro *macro = g_hash_table_lookup(expansion->preprocessor->macros, name);
    Glyph first = in->items[begin];
    if (!macro || (macro->is_open && first.is_expanded) || expansion->budget <= 0)
        return 0;
    GlyphList *arguments = ARENA_ARRAY(expansion->scratch, GlyphList, macro->parameters.count + 1);
    if (macro->takes_arguments &&
        !(end = split_arguments(expansion, in, end, arguments, macro->parameters.count)))
        return 0;
    GlyphList body = instantiate(expansion, macro, arguments, first.at);
    MacroUse use = {
        .begin = expansion->out->count,
        .span = {expansion->source, first.at, MAX(first.at, in->items[end - 1].at) + 1}};
    bool was_open = macro->is_open;
    macro->is_open = true;
    expansion->budget = ++expansion->depth > DEEPEST ? 0 : expansion->budget - 1;
    expand(expansion, &body);
    expansion->depth--;
    macro->is_open = was_open;
    use.end = expansion->out->count;
    use.name = macro->name->text;
    use.growth =
        use.end - use.begin - (end - begin) + (macro->takes_arguments ? ROOM_FOR_EDITS : 0);
    use.is_inner = first.is_expanded;
    if (use.is_inner)
        use.span = (Span){macro->name, 0, macro->name->size};
    if (!use.is_inner || !macro->takes_arguments)
        VECTOR_PUSH(expansion->preprocessor->arena, expansion->uses, use);
    return end;
}

static void expand(Expansion *expansion, const GlyphList *in)
{
    for (int at = 0; at < in->count;) {
        int end = at;
        while (end < in->count && !in->items[end].is_literal &&
               (g_ascii_isalnum(in->items[end].letter) || in->items[end].letter == '_'))
            end++;
        int after = end > at ? expand_word(expansion, in, at, end) : 0;
        if (after)
            at = after;
        else
            for (end = MAX(end, at + 1); at < end; at++)
                VECTOR_PUSH(expansion->preprocessor->arena, expansion->out, in->items[at]);
    }
}

bool preprocessor_expand(Preprocessor *preprocessor, const Source *source, const GlyphList *in,
                         GlyphList *out, MacroUseList *uses)
{
    Expansion expansion = {preprocessor, arena_new(), source, out, uses, LONGEST_EXPANSION, 0};
    expand(&expansion, in);
    arena_free(expansion.scratch);
    return expansion.budget > 0;
}

typedef struct {
    const char *text;
    int depth;
} Condition;

static int64_t condition_value(Condition *condition, int least);

/* operand: (! | ~ | - | +) operand | ( condition ) | number | name */
static int64_t condition_operand(Condition *condition)
{
    const char *text = skip_blanks(condition->text);
    int64_t value = 0;
    condition->text = text + MAX(word_length(text), *text != '\0');
    if (++condition->depth > DEEPEST)
        condition->text = "";
    else if (*text == '!')
        value = !condition_operand(condition);
    else if (*text == '-')
        value = -condition_operand(condition);
    else if (*text == '~')
        value = ~condition_operand(condition);
    else if (*text == '+')
        value = condition_operand(condition);
    else if (*text == '(') {
        value = condition_value(condition, 0);
        condition->text += *condition->text == ')';
    } else if (g_ascii_isdigit(*text))
        value = (int32_t)g_ascii_strtoll(text, NULL, 0);
    condition->depth--;
    return value;
}

/* ? condition : condition */
static int64_t condition_choice(Condition *condition, bool is_true)
{
    if (++condition->depth > DEEPEST)
        condition->text = "?";
    condition->text++;
    const int64_t yes = condition_value(condition, 0);
    condition->text += *condition->text == ':';
    const int64_t no = condition_value(condition, 0);
    condition->depth--;
    return is_true ? yes : no;
}

static int64_t condition_value(Condition *condition, int least)
{
    static const struct {
        const char *text;
        int level;
    } operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
                     {"<=", 7}, {">=", 7}, {"<", 7},  {">", 7},  {"|", 3},  {"^", 4},
                     {"&", 5},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    int64_t a = condition_operand(condition);
    for (;;) {
        size_t i = 0;
        condition->text = skip_blanks(condition->text);
        if (*condition->text == '?' && least == 0)
            return condition_choice(condition, a);
        while (i < G_N_ELEMENTS(operators) && !line_after(condition->text, operators[i].text))
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].level < least)
            return a;
        condition->text += strlen(operators[i].text);
        const int64_t b = condition_value(condition, operators[i].level + 1);
        const int64_t left = a * (INT64_C(1) << (b & 31)), right = a >> (b & 31);
        const int64_t results[] = {a || b, a && b, a == b,  a != b,  left,          right,
                                   a <= b, a >= b, (a < b), (a > b), a | b,         a ^ b,
                                   a & b,  a + b,  a - b,   a * b,   b ? a / b : 0, b ? a % b : 0};
        a = (int32_t)results[i];
    }
}

static bool is_defined(const Preprocessor *preprocessor, const char *text)
{
    g_autofree char *name = g_strndup(text, word_length(text));
    return g_hash_table_contains(preprocessor->macros, name);
}

static bool holds(Preprocessor *preprocessor, const char *text)
{
    Arena *arena = preprocessor->arena;
    GlyphList in = {0}, out = {0};
    while (*text) {
        size_t length = MAX(word_length(text), 1);
        if (length != strlen("defined") || !line_after(text, "defined")) {
            for (; length; length--)
                VECTOR_PUSH(arena, &in, (Glyph){.letter = *text++});
            continue;
        }
        for (text += length; *text && strchr(" \t(", *text); text++)
            VECTOR_PUSH(arena, &in, (Glyph){.letter = *text});
        VECTOR_PUSH(arena, &in, (Glyph){.letter = is_defined(preprocessor, text) ? '1' : '0'});
        text += word_length(text);
    }
    preprocessor_expand(preprocessor, NULL, &in, &out, &(MacroUseList){0});
    char *expanded = ARENA_ARRAY(arena, char, out.count + 1);
    for (int i = 0; i < out.count; i++)
        expanded[i] = out.items[i].letter;
    return condition_value(&(Condition){expanded, 0}, 0) != 0;
}

static bool obey_conditional(Preprocessor *preprocessor, const char *word, const char *rest)
{
    int count = preprocessor->branches.count;
    Branch *last = count ? &preprocessor->branches.items[count - 1] : &(Branch){BRANCH_TAKEN};
    if (line_after(word, "if")) {
        bool is_true = g_str_equal(word, "if")
                           ? holds(preprocessor, rest)
                           : is_defined(preprocessor, rest) == g_str_equal(word, "ifdef");
        Branch branch = *last != BRANCH_TAKEN ? BRANCH_PAST
                        : is_true             ? BRANCH_TAKEN
                                              : BRANCH_SOUGHT;
        VECTOR_PUSH(preprocessor->arena, &preprocessor->branches, branch);
    } else if (g_str_equal(word, "else") || g_str_equal(word, "elif")) {
        if (*last != BRANCH_SOUGHT)
            *last = BRANCH_PAST;
        else if (g_str_equal(word, "else") || holds(preprocessor, rest))
            *last = BRANCH_TAKEN;
    } else if (g_str_equal(word, "endif")) {
        preprocessor->branches.count -= count > 0;
    } else {
        return false;
    }
    return true;
}

const char *preprocessor_obey(Preprocessor *preprocessor, const char *line)
{
    line = skip_blanks(line);
    g_autofree char *word = g_strndup(line, word_length(line));
    const char *rest = skip_blanks(line + strlen(word));
    if (obey_conditional(preprocessor, word, rest) || preprocessor_skips(preprocessor))
        return NULL;
    if (g_str_equal(word, "define"))
        define(preprocessor, rest);
    if (g_str_equal(word, "undef"))
        g_hash_table_remove(preprocessor->macros,
                            arena_strndup(preprocessor->arena, rest, word_length(rest)));
    if (!g_str_equal(word, "include") || !*rest)
        return NULL;
    return arena_strndup(preprocessor->arena, rest + 1, strcspn(rest + 1, "\">"));
}

bool preprocessor_skips(const Preprocessor *preprocessor)
{
    int count = preprocessor->branches.count;
    return count && preprocessor->branches.items[count - 1] != BRANCH_TAKEN;
}

int preprocessor_depth(const Preprocessor *preprocessor)
{
    return preprocessor->branches.count;
}

Preprocessor *preprocessor_new(Arena *arena, const StringList *definitions)
{
    Preprocessor *preprocessor = ARENA_NEW(arena, Preprocessor);
    preprocessor->arena = arena;
    preprocessor->macros = arena_string_table(arena);
    for (int i = 0; i < definitions->count; i++)
        preprocessor_obey(preprocessor, definitions->items[i]);
    return preprocessor;
}
