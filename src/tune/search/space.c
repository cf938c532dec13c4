/* The part of a recipe's parameter space that has been seen, and moves within it. */
#include "tune/search/space.h"

#include <math.h>
#include <string.h>

static void free_random(void *random)
{
    g_rand_free(random);
}

static void free_strings(void *strings)
{
    g_string_chunk_free(strings);
}

void space_init(Space *space, Arena *arena, unsigned seed)
{
    *space = (Space){.arena = arena,
                     .random = arena_defer(arena, g_rand_new_with_seed(seed), free_random),
                     .strings = arena_defer(arena, g_string_chunk_new(1024), free_strings),
                     .axes = arena_string_table(arena),
                     .offered = arena_string_table(arena)};
}

static const char *intern(Space *space, const char *text)
{
    return g_string_chunk_insert_const(space->strings, text);
}

static const Axis *find_axis(Space *space, const Parameter *parameter)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s", parameter->name, parameter->fallback);
    for (int i = 0; i < parameter->values.count; i++)
        g_string_append_printf(key, "\n%s", parameter->values.items[i]);
    Axis *axis = g_hash_table_lookup(space->axes, key->str);
    if (axis)
        return axis;
    axis = ARENA_NEW(space->arena, Axis);
    axis->name = intern(space, parameter->name);
    axis->number = (int)g_hash_table_size(space->axes);
    axis->fallback = intern(space, parameter->fallback);
    axis->is_plan = parameter->kind == PARAMETER_CHOICE &&
                    (g_str_has_suffix(axis->name, ".plan") || strcmp(axis->name, "plan") == 0);
    axis->is_ordered = parameter->kind != PARAMETER_PERMUTATION && !axis->is_plan;
    for (int i = 0; i < parameter->values.count; i++) {
        const char *value = parameter->values.items[i];
        VECTOR_PUSH(space->arena, &axis->values, intern(space, value));
        axis->is_ordered &= g_ascii_isdigit(value[value[0] == '-']);
    }
    g_hash_table_insert(space->axes, (void *)intern(space, key->str), axis);
    return axis;
}

void space_add(Space *space, const ParameterList *met)
{
    Point point = {0};
    for (int i = 0; i < met->count && point.count < POINT_MAX_AXES; i++) {
        const Axis *axis = find_axis(space, &met->items[i]);
        const char *value = intern(space, met->items[i].value);
        for (int index = 0; index < axis->values.count; index++)
            if (axis->values.items[index] == value) {
                point.at[point.count++] = (Coordinate){axis, index};
                break;
            }
    }
    VECTOR_PUSH(space->arena, &space->points, point);
}

static const char *value_of(const Coordinate *coordinate)
{
    return coordinate->axis->values.items[coordinate->index];
}

static const char *value_on(const Point *point, const Axis *axis)
{
    for (int i = 0; i < point->count; i++)
        if (point->at[i].axis->name == axis->name)
            return value_of(&point->at[i]);
    return axis->fallback;
}

/* A run depends only on the parameters that it meets. */
static bool leads_to(const Point *point, const Point *known)
{
    for (int i = 0; i < known->count; i++)
        if (value_on(point, known->at[i].axis) != value_of(&known->at[i]))
            return false;
    return true;
}

static GString *describe(const Point *point)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < point->count; i++)
        g_string_append_printf(text, "%d=%d ", point->at[i].axis->number, point->at[i].index);
    return text;
}

bool space_is_new(const Space *space, const Point *point)
{
    for (int i = 0; i < space->points.count; i++)
        if (leads_to(point, &space->points.items[i]))
            return false;
    g_autoptr(GString) text = describe(point);
    return !g_hash_table_contains(space->offered, text->str);
}

Settings space_offer(Space *space, const Point *point)
{
    g_autoptr(GString) text = describe(point);
    g_hash_table_add(space->offered, (void *)intern(space, text->str));
    Settings settings = {0};
    for (int i = 0; i < point->count; i++)
        VECTOR_PUSH(space->arena, &settings,
                    (Setting){point->at[i].axis->name, value_of(&point->at[i])});
    return settings;
}

static bool branch_at(const Space *space, const Point *from, int position, Point *next)
{
    *next = *from;
    next->count = position + 1;
    for (int index = 0; index < from->at[position].axis->values.count; index++) {
        next->at[position].index = index;
        if (space_is_new(space, next))
            return true;
    }
    return false;
}

bool space_next_branch(Space *space, Point *next)
{
    for (; space->first_open < space->points.count; space->first_open++) {
        const Point *from = &space->points.items[space->first_open];
        for (int position = 0; position < from->count; position++)
            if (branch_at(space, from, position, next))
                return true;
    }
    return false;
}

bool space_next_plan(const Space *space, Point *next)
{
    const Point *first = &space->points.items[0];
    for (int position = 0; position < first->count; position++)
        if (first->at[position].axis->is_plan && branch_at(space, first, position, next))
            return true;
    return false;
}

int space_rank(const Space *space, int *numbers, int most)
{
    const Point *points = space->points.items;
    int count = 0;
    for (int i = 0; i < space->points.count; i++) {
        if (points[i].cost <= 0 || isinf(points[i].cost))
            continue;
        int place = count;
        count = MIN(count + 1, most);
        for (; place > 0 && points[numbers[place - 1]].cost > points[i].cost; place--)
            if (place < most)
                numbers[place] = numbers[place - 1];
        if (place < most)
            numbers[place] = i;
    }
    return count;
}

void space_nudge(Space *space, Point *point)
{
    Coordinate *movable[POINT_MAX_AXES];
    int count = 0;
    for (int i = 0; i < point->count; i++)
        if (!point->at[i].axis->is_plan && point->at[i].axis->values.count > 1)
            movable[count++] = &point->at[i];
    if (count == 0)
        return;
    Coordinate *moved = movable[g_rand_int_range(space->random, 0, count)];
    int size = moved->axis->values.count;
    if (!moved->axis->is_ordered || g_rand_double(space->random) < 0.3) {
        moved->index = (moved->index + g_rand_int_range(space->random, 1, size)) % size;
        return;
    }
    int step = g_rand_int_range(space->random, 1, 2 + (size / 8));
    bool goes_up = moved->index == 0 || (moved->index < size - 1 && g_rand_boolean(space->random));
    moved->index = CLAMP(moved->index + (goes_up ? step : -step), 0, size - 1);
}

const char *point_plan(const Point *point)
{
    for (int i = 0; i < point->count; i++)
        if (point->at[i].axis->is_plan)
            return value_of(&point->at[i]);
    return NULL;
}

/* A known point, with each plan as likely as any other. */
static const Point *draw_known(Space *space)
{
    const Point *points = space->points.items;
    Point wanted = points[0];
    for (int i = 0; i < wanted.count; i++)
        wanted.at[i].index = g_rand_int_range(space->random, 0, wanted.at[i].axis->values.count);
    const Point *drawn = &points[0];
    for (int i = 0, seen = 0; i < space->points.count; i++)
        if (point_plan(&points[i]) == point_plan(&wanted) &&
            g_rand_int_range(space->random, 0, ++seen) == 0)
            drawn = &points[i];
    return drawn;
}

Point space_draw(Space *space)
{
    Point point = *draw_known(space);
    for (int i = 0; i < point.count; i++)
        if (!point.at[i].axis->is_plan)
            point.at[i].index = g_rand_int_range(space->random, 0, point.at[i].axis->values.count);
    return point;
}
