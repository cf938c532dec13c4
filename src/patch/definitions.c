/* Finds definitions by the look of their tokens. A doubtful name counts as defined. */
#include "patch/definitions.h"

#include <string.h>

static void define(FileIndex *index, const char *name, Definition definition)
{
    Definitions *list = g_hash_table_lookup(index->by_name, name);
    if (!list) {
        list = ARENA_NEW(index->arena, Definitions);
        g_hash_table_insert(index->by_name, (void *)name, list);
    }
    VECTOR_PUSH(index->arena, list, definition);
}

const Definitions *definitions_of(const FileIndex *index, const char *name)
{
    return g_hash_table_lookup(index->by_name, name);
}

static Definition whole(TokenRange range, bool is_private)
{
    return (Definition){.rest = range, .value = range.end, .is_private = is_private};
}

Definition definitions_declared(const Tokens *tokens, const Declarator *declarator)
{
    const TokenRange value = {declarator->shape.end, declarator->end};
    const bool is_table =
        tokens_find(tokens, value, "{ [") >= 0 ||
        (tokens_are_fortran(tokens) && tokens_find(tokens, value, ", reshape") >= 0);
    return (Definition){declarator->type,
                        {declarator->shape.first, declarator->end},
                        .value = is_table ? value.end : value.first};
}

static int directive_end(const Tokens *tokens, int at)
{
    while (at < tokens->list.count && tokens->list.items[at].kind != TOKEN_END)
        at++;
    return at + 1;
}

static void index_macros(FileIndex *index)
{
    const Tokens *tokens = &index->tokens;
    for (int at = 0; at + 3 < tokens->list.count; at++) {
        const Token *token = &tokens->list.items[at];
        if (!token->is_directive || !tokens_is(tokens, at, "#") ||
            !tokens_is(tokens, at + 1, "define"))
            continue;
        Definition macro = whole((TokenRange){at, directive_end(tokens, at)}, true);
        const bool has_parameters =
            tokens_is(tokens, at + 3, "(") && token[3].begin == token[2].end;
        if (!has_parameters && tokens_find(tokens, macro.rest, ", { [") < 0)
            macro.value = at + 3;
        define(index, token[2].text, macro);
    }
}

/* C and C++ */

static void index_c(FileIndex *index, TokenRange code, const char *owner);

/* An operator counts as a part of each type that it names. */
static void define_function(FileIndex *index, Definition function, const char *owner)
{
    const Tokens *tokens = &index->tokens;
    const bool is_operator = tokens_find(tokens, function.head, "operator") >= 0;
    function.is_routine = true;
    function.is_private = !owner && tokens_find(tokens, function.head, "static") >= 0;
    if (is_operator && owner)
        define(index, owner, function);
    for (int i = function.head.first; i < function.head.end && !tokens_is(tokens, i, ":");
         i = is_operator ? i + 1 : tokens_skip(tokens, i)) {
        const bool is_named =
            is_operator ? tokens_is(tokens, i + 1, ":: & const") || tokens_is_name(tokens, i + 1)
                        : tokens_is(tokens, i + 1, "(");
        if (is_named && tokens_is_name(tokens, i) &&
            !tokens_is(tokens, i,
                       "__attribute__ decltype noexcept const inline static double float int "
                       "long unsigned bool void std size_t auto operator"))
            define(index, tokens_text(tokens, i), function);
    }
    if (function.rest.end > function.rest.first)
        VECTOR_PUSH(index->arena, &index->routines, function);
}

/* A struct, a class or an enumeration, under its tag and the names that follow it. */
static void define_type(FileIndex *index, TokenRange all, int brace, const char *owner)
{
    const Tokens *tokens = &index->tokens;
    const int after = tokens_skip(tokens, brace);
    const int bases = tokens_find_outside(tokens, (TokenRange){all.first, brace}, ": final");
    const bool is_enumeration = tokens_find(tokens, (TokenRange){all.first, brace}, "enum") >= 0;
    Definition outside = {{all.first, brace}, {after, all.end}, all.end, .is_private = true};
    const int tag = bases - 1;
    for (int i = tag; i < all.end; i = i == tag ? after : tokens_skip(tokens, i)) {
        const char *name = i == tag && owner ? owner : tokens_text(tokens, i);
        if (!tokens_is_name(tokens, i) || (!owner && tokens_is(tokens, i, "struct union enum")))
            continue;
        define(index, name, is_enumeration ? whole(all, true) : outside);
        if (!is_enumeration)
            index_c(index, (TokenRange){brace + 1, after - 1}, name);
    }
    Definition enumerators = whole(all, true);
    enumerators.value = brace;
    for (int i = brace + 1; is_enumeration && i < after; i++)
        if (tokens_is_name(tokens, i) && tokens_is(tokens, i - 1, "{ , \n"))
            define(index, tokens_text(tokens, i), enumerators);
}

static void define_declared(FileIndex *index, TokenRange all, const char *owner)
{
    const Tokens *tokens = &index->tokens;
    const Declarators declared = tokens_declarators(index->arena, tokens, all);
    const bool is_private = tokens_find(tokens, all, "static typedef using") >= 0;
    const int call = tokens_find_outside(tokens, all, "( =");
    if (tokens_is(tokens, call, "(") && !tokens_is(tokens, call + 1, "*") &&
        !tokens_is(tokens, call - 1, "__attribute__ alignas _Alignas") &&
        !tokens_is(tokens, all.first, "typedef")) {
        define_function(index, (Definition){all, {all.end, all.end}, .value = all.end}, owner);
        return;
    }
    for (int i = 0; i < declared.count; i++) {
        Definition own = definitions_declared(tokens, &declared.items[i]);
        own.is_private = is_private || owner;
        if (tokens_is(tokens, all.first, "using"))
            own.value = own.rest.end;
        define(index, owner ? owner : tokens_text(tokens, declared.items[i].name), own);
    }
    for (int i = all.first; declared.count == 0 && i < all.end; i++)
        if (tokens_is_name(tokens, i) && tokens_is(tokens, i + 1, "= [ ;"))
            define(index, owner ? owner : tokens_text(tokens, i), whole(all, is_private));
}

/* Where a function's body opens, after any braces that initialize its members. */
static int body_of(const Tokens *tokens, int brace, int end)
{
    while (tokens_is(tokens, tokens_skip(tokens, brace), ", {") && brace < end)
        brace = tokens_find_outside(tokens, (TokenRange){tokens_skip(tokens, brace), end}, "{");
    return brace;
}

/* Takes one declaration, and returns where the next starts. */
static int index_declaration(FileIndex *index, TokenRange code, const char *owner)
{
    const Tokens *tokens = &index->tokens;
    const int stop = tokens_find_outside(tokens, code, "; {");
    const TokenRange head = {code.first, stop};
    const int end = MIN(tokens_find_outside(tokens, code, ";") + 1, code.end);
    const bool has_braces = tokens_is(tokens, stop, "{");
    const bool is_type = tokens_find_outside(tokens, head, "struct class union enum") < stop;
    const int call = tokens_find_outside(tokens, head, "(");
    const bool has_value = tokens_is(tokens, stop - 1, "=");
    if (has_braces &&
        (tokens_find(tokens, head, "namespace") >= 0 ||
         (tokens_is(tokens, stop - 2, "extern") && !tokens_is_name(tokens, stop - 1))))
        return stop + 1;
    if (has_braces && call < stop && !has_value &&
        !(is_type && tokens_is(tokens, call - 1, "__attribute__ alignas"))) {
        const int body = body_of(tokens, stop, code.end), after = tokens_skip(tokens, body);
        define_function(index, (Definition){{code.first, body}, {body, after}, .value = after},
                        owner);
        return after;
    }
    if (has_braces && is_type && !has_value)
        define_type(index, (TokenRange){code.first, end}, stop, owner);
    else
        define_declared(index, (TokenRange){code.first, end}, owner);
    return end;
}

static void index_c(FileIndex *index, TokenRange code, const char *owner)
{
    const Tokens *tokens = &index->tokens;
    for (int at = code.first; at < code.end;) {
        if (tokens->list.items[at].is_directive)
            at = directive_end(tokens, at);
        else if (tokens_is(tokens, at, "; } public private protected :"))
            at++;
        else {
            const int next = index_declaration(index, (TokenRange){at, code.end}, owner);
            at = MAX(at + 1, next);
        }
    }
}

TokenRanges definitions_statements(const FileIndex *index, TokenRange code)
{
    const Tokens *tokens = &index->tokens;
    const Syntax syntax = tokens->syntax;
    const char *ends = syntax == SYNTAX_C        ? "; { } \n"
                       : syntax == SYNTAX_MATLAB ? "; , \n"
                                                 : "; \n";
    TokenRanges all = {0};
    for (int at = code.first; at < code.end;) {
        int last = tokens_find_outside(tokens, (TokenRange){at, code.end}, ends);
        if (tokens_is(tokens, last, "{") && tokens_is(tokens, last - 1, "="))
            last = tokens_find_outside(tokens, (TokenRange){last, code.end}, ";");
        VECTOR_PUSH(index->arena, &all, (TokenRange){at, MIN(last + 1, code.end)});
        at = last + 1;
    }
    return all;
}

/* Fortran and MATLAB */

/* A statement's keyword, after any label and construct name. */
static int keyword_of(const Tokens *tokens, TokenRange statement)
{
    int at = statement.first;
    at += tokens_are_fortran(tokens) && tokens->list.items[at].kind == TOKEN_NUMBER;
    return tokens_is_name(tokens, at) && tokens_is(tokens, at + 1, ":") ? at + 2 : at;
}

static bool opens_block(const Tokens *tokens, TokenRange statement)
{
    const int word = keyword_of(tokens, statement);
    if (tokens->syntax == SYNTAX_C)
        return tokens_is(tokens, statement.end - 1, "{");
    if (tokens->syntax == SYNTAX_MATLAB)
        return tokens_is(tokens, word, "for parfor while if switch try do unwind_protect");
    return !tokens_is(tokens, word + 1, "=") &&
           (tokens_is(tokens, word, "do dowhile select selectcase associate block") ||
            (tokens_is(tokens, word, "if") && tokens_is(tokens, statement.end - 2, "then")));
}

static bool closes_block(const Tokens *tokens, TokenRange statement)
{
    const int word = keyword_of(tokens, statement);
    if (tokens->syntax == SYNTAX_C)
        return tokens_is(tokens, statement.end - 1, "}");
    if (tokens->syntax == SYNTAX_MATLAB)
        return tokens_is(tokens, word,
                         "end endfor endparfor endwhile endif endswitch endfunction until "
                         "end_try_catch end_unwind_protect");
    return tokens_is(tokens, word, "enddo endif endselect endassociate endblock") ||
           (tokens_is(tokens, word, "end") &&
            tokens_is(tokens, word + 1, "do if select associate block"));
}

static void follow_blocks(const FileIndex *index, TokenRange statement, TokenRanges *open)
{
    const Tokens *tokens = &index->tokens;
    const int before = open->count;
    while (open->count > 0 && tokens->list.items[statement.first].kind == TOKEN_NUMBER &&
           g_str_equal(tokens_text(tokens, keyword_of(tokens, open->items[open->count - 1]) + 1),
                       tokens_text(tokens, statement.first)))
        open->count--; /* DO loops that end at this label */
    if (opens_block(tokens, statement))
        VECTOR_PUSH(index->arena, open, statement);
    else if (open->count == before && open->count > 0 && closes_block(tokens, statement))
        open->count--;
}

TokenRanges definitions_open(const FileIndex *index, const TokenRanges *statements)
{
    TokenRanges open = {0};
    for (int i = 0; i < statements->count; i++)
        follow_blocks(index, statements->items[i], &open);
    return open;
}

static void define_routine(FileIndex *index, int name, TokenRange head, int end)
{
    const Definition routine = {head, {head.end, end}, end, .is_routine = true};
    define(index, tokens_text(&index->tokens, name), routine);
    VECTOR_PUSH(index->arena, &index->routines, routine);
}

/* A function ends with its `end` or, if it has none, before the next one. */
static void index_matlab(FileIndex *index, const TokenRanges *statements)
{
    const Tokens *tokens = &index->tokens;
    for (int i = 0; i < statements->count; i++) {
        const TokenRange head = statements->items[i];
        if (!tokens_is(tokens, head.first, "function"))
            continue;
        TokenRanges open = {0};
        int next = i + 1;
        for (; next < statements->count; next++) {
            const TokenRange statement = statements->items[next];
            if (tokens_is(tokens, statement.first, "function") ||
                (open.count == 0 && closes_block(tokens, statement)))
                break;
            follow_blocks(index, statement, &open);
        }
        const int sign = tokens_find_outside(tokens, head, "=");
        define_routine(index, sign < head.end ? sign + 1 : head.first + 1, head,
                       statements->items[next - 1].end);
    }
}

/* The name in the heading of a Fortran routine or main program, or -1. */
static int routine_name(const Tokens *tokens, TokenRange statement)
{
    const int word = tokens_find_outside(tokens, statement, "subroutine function program = end");
    return word < statement.end && !tokens_is(tokens, word, "= end") &&
                   tokens_is_name(tokens, word + 1) && !tokens_is(tokens, statement.first, "! #")
               ? word + 1
               : -1;
}

static bool ends(const Tokens *tokens, TokenRange statement, const char *what)
{
    const int word = keyword_of(tokens, statement);
    const char *text = tokens_text(tokens, word);
    const char *rest = text + strlen("end");
    if (!g_str_has_prefix(text, "end"))
        return false;
    rest = *rest ? rest : tokens_text(tokens, word + 1);
    return strstr(what, rest) && (strlen(rest) > strlen("do") || *rest == '\n');
}

/* The statement that ends the block which statement `first` opens. */
static int block_end(const Tokens *tokens, const TokenRanges *statements, int first,
                     const char *what)
{
    int at = first + 1;
    for (; at + 1 < statements->count && !ends(tokens, statements->items[at], what); at++) {
        const int word = statements->items[at].first;
        if (strchr(what, '\n') && tokens_is(tokens, word, "contains"))
            break;
        if (tokens_is(tokens, word, "interface") && !tokens_is(tokens, word + 1, "="))
            at = block_end(tokens, statements, at, "interface");
    }
    return MIN(at, statements->count - 1);
}

static void define_entities(FileIndex *index, TokenRange statement)
{
    const Tokens *tokens = &index->tokens;
    const Declarators declared = tokens_declarators(index->arena, tokens, statement);
    for (int i = 0; i < declared.count; i++)
        if (!tokens_is(tokens, statement.first, "use") || tokens_find(tokens, statement, "=>") >= 0)
            define(index, tokens_text(tokens, declared.items[i].name),
                   definitions_declared(tokens, &declared.items[i]));
    for (int i = statement.first + 1;
         tokens_is(tokens, statement.first, "data equivalence") && i < statement.end; i++)
        if (tokens_is_name(tokens, i))
            define(index, tokens_text(tokens, i), whole(statement, false));
}

/* A routine's own declarations count only if routines inside it can use them. */
static void index_fortran(FileIndex *index, const TokenRanges *statements)
{
    const Tokens *tokens = &index->tokens;
    for (int i = 0; i < statements->count; i++) {
        const TokenRange statement = statements->items[i];
        const int word = statement.first, name = routine_name(tokens, statement);
        const bool is_type =
            tokens_is(tokens, word, "type") && !tokens_is(tokens, word + 1, "( is =");
        if (name >= 0) {
            const int last = block_end(tokens, statements, i, "\n subroutine function program");
            define_routine(index, name, statement, statements->items[last].end);
            i = tokens_is(tokens, statements->items[last].first, "contains") ? i : last;
        } else if (is_type ||
                   (tokens_is(tokens, word, "interface") && !tokens_is(tokens, word + 1, "="))) {
            i = block_end(tokens, statements, i, is_type ? "type" : "interface");
            const Definition block = whole((TokenRange){word, statements->items[i].end}, false);
            const int own = tokens_find(tokens, statement, "::");
            if (tokens_is_name(tokens, MAX(own, word) + 1))
                define(index, tokens_text(tokens, MAX(own, word) + 1), block);
        } else {
            define_entities(index, statement);
        }
    }
}

FileIndex *definitions_index(Arena *arena, const Source *source)
{
    FileIndex *index = ARENA_NEW(arena, FileIndex);
    *index = (FileIndex){arena, tokens_scan(arena, source), .by_name = arena_string_table(arena)};
    const TokenRange all = {0, index->tokens.list.count};
    index_macros(index);
    if (index->tokens.syntax == SYNTAX_C) {
        index_c(index, all, NULL);
        return index;
    }
    const TokenRanges statements = definitions_statements(index, all);
    (index->tokens.syntax == SYNTAX_MATLAB ? index_matlab : index_fortran)(index, &statements);
    return index;
}
