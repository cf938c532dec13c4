/* The terminal shows what takes a noticeable share; the JSON has all. */
#include "report/profile/calls.h"

#include "profile/hot/tree.h"
#include "report/page.h"

enum { MOST_ROUTINES = 10, MOST_BRANCHES = 25 };
enum { WIDTH = 1200, ROW = 18, LETTER = 7 };

static const double WORTH_A_LINE = 0.01, WORTH_A_BOX = 0.001;

static int count_above(const CallNode *node, double least)
{
    int count = 0;
    for (int i = 0; i < node->callees.count && node->callees.items[i]->inclusive >= least; i++)
        count += 1 + count_above(node->callees.items[i], least);
    return count;
}

static void print_node(const CallNode *node, int depth, FILE *out)
{
    fprintf(out, "  %5.1f%%  %5.1f%%  %*s%s\n", 100 * node->inclusive, 100 * node->own, 2 * depth,
            "", node->name);
}

static void print_callees(const CallNode *node, int depth, double least, FILE *out)
{
    for (int i = 0; i < node->callees.count && node->callees.items[i]->inclusive >= least; i++) {
        print_node(node->callees.items[i], depth, out);
        print_callees(node->callees.items[i], depth + 1, least, out);
    }
}

void calls_print(Arena *arena, const CallPaths *paths, FILE *out)
{
    const CallNodes routines = call_routines(arena, paths);
    if (routines.count == 0)
        return;
    fputs("\n   total     own  routine, by its own time\n", out);
    for (int i = 0; i < MIN(routines.count, MOST_ROUTINES); i++)
        if (routines.items[i]->own >= WORTH_A_LINE)
            print_node(routines.items[i], 0, out);
    const CallNode *root = call_tree(arena, paths);
    double least = WORTH_A_LINE;
    while (count_above(root, least) > MOST_BRANCHES && least < 0.5)
        least += WORTH_A_LINE;
    fprintf(out, "\n   total     own  call tree, down to %.0f%%\n", 100 * least);
    print_callees(root, 0, least, out);
}

static json_t *nodes_json(const CallNodes *nodes, bool has_callees)
{
    json_t *array = json_array();
    for (int i = 0; i < nodes->count; i++) {
        const CallNode *node = nodes->items[i];
        json_array_append_new(array,
                              json_pack("{so sf sf so*}", "name", json_text(node->name), "share",
                                        node->own, "inclusive_share", node->inclusive, "calls",
                                        has_callees ? nodes_json(&node->callees, true) : NULL));
    }
    return array;
}

void calls_add_json(Arena *arena, const CallPaths *paths, json_t *object)
{
    const CallNodes routines = call_routines(arena, paths);
    json_object_set_new(object, "routines", nodes_json(&routines, false));
    json_object_set_new(object, "calls", nodes_json(&call_tree(arena, paths)->callees, true));
}

static int depth_of(const CallNode *node)
{
    int depth = 0;
    for (int i = 0; i < node->callees.count; i++)
        if (node->callees.items[i]->inclusive >= WORTH_A_BOX) {
            const int below = depth_of(node->callees.items[i]);
            depth = MAX(depth, 1 + below);
        }
    return depth;
}

/* The inner svg cuts off a name that is longer than its box. */
static void add_boxes(const CallNode *node, double x, int y, GString *page)
{
    for (int i = 0; i < node->callees.count; i++) {
        const CallNode *callee = node->callees.items[i];
        const double width = WIDTH * callee->inclusive;
        if (callee->inclusive < WORTH_A_BOX)
            return;
        page_printf(page,
                    "<svg x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"><title>%s: %.1f%%, of "
                    "which %.1f%% its own</title><rect width=\"%.1f\" height=\"%d\" "
                    "fill=\"hsl(%u 85%% 70%%)\"/><text x=\"3\" y=\"13\">%s</text></svg>\n",
                    x, y, width, ROW, callee->name, 100 * callee->inclusive, 100 * callee->own,
                    MAX(width - 1, 0.5), ROW - 1, 10 + (g_str_hash(callee->name) % 40),
                    width > 3 * LETTER ? callee->name : "");
        add_boxes(callee, x, y - ROW, page);
        x += width;
    }
}

void calls_add_flame_graph(Arena *arena, const CallPaths *paths, GString *page)
{
    const CallNode *root = call_tree(arena, paths);
    const int height = ROW * depth_of(root);
    if (height == 0)
        return;
    page_printf(
        page,
        "<h2>Flame graph</h2>\n<p class=\"faint\">Each routine stands on its caller, and "
        "is as wide as its time.</p>\n<svg class=\"flames\" role=\"img\" aria-label=\"Flame "
        "graph\" viewBox=\"0 0 %d %d\">\n",
        WIDTH, height);
    add_boxes(root, 0, height - ROW, page);
    page_printf(page, "</svg>\n");
}
