/* A listing as JSON. */
#include "report/loops/words.h"

#include "base/json.h"

static json_t *names(const SymbolList *symbols)
{
    json_t *list = json_array();
    for (int i = 0; i < symbols->count; i++)
        json_array_append_new(list, json_text(symbols->items[i]->name));
    return list;
}

static json_t *end_json(const LoopFacts *loop, const Dependence *one, const Stmt *stmt,
                        const Expr *access)
{
    return json_pack("{si so}", "line", words_access_line(stmt, access), "access",
                     json_text(words_access(loop, one, access)));
}

static json_t *dependence_json(const LoopFacts *loop, const Dependence *one)
{
    json_t *directions = json_array(), *distances = json_array();
    for (int i = 0; i < one->directions.count; i++) {
        Direction direction = one->directions.items[i];
        json_array_append_new(directions, json_string(words_direction(direction)));
        json_array_append_new(distances, direction.has_distance ? json_integer(direction.distance)
                                                                : json_null());
    }
    return json_pack("{ss so so so so so sb sb}", "kind", words_kind(one), "variable",
                     json_text(words_access(loop, one, NULL)), "source",
                     end_json(loop, one, one->source_stmt, one->source_access), "sink",
                     end_json(loop, one, one->sink_stmt, one->sink_access), "direction", directions,
                     "distance", distances, "carried", one->carrier == 0, "exact", one->is_exact);
}

static json_t *dependences_json(const LoopFacts *loop)
{
    if (loop->dependences.refusal)
        return json_null();
    json_t *list = json_array();
    for (int i = 0; i < loop->dependences.list.count; i++)
        json_array_append_new(list, dependence_json(loop, &loop->dependences.list.items[i]));
    return list;
}

static void add_refusal(json_t *refusals, const char *key, const Refusal *refusal)
{
    if (refusal)
        json_object_set_new(refusals, key,
                            json_pack("{si ss so}", "line", span_line(refusal->span), "code",
                                      refusal->code, "message", json_text(refusal->message)));
}

static void add_verdicts(json_t *object, const LoopFacts *loop)
{
    const Refusal *serial = loop->parallelism.refusal;
    json_t *refusals = json_object();
    add_refusal(refusals, "parallel", serial);
    add_refusal(refusals, "vectorizable", loop->no_vectors);
    add_refusal(refusals, "tileable", loop->no_tiles);
    add_refusal(refusals, "dependences", loop->dependences.refusal);
    if (loop->interpreted) {
        add_refusal(refusals, "compilable", loop->interpreted->no_compiling);
        json_object_set_new(object, "compilable", json_boolean(!loop->interpreted->no_compiling));
    }
    json_object_set_new(object, "parallel", json_boolean(!serial));
    json_object_set_new(object, "reasons",
                        serial ? json_pack("[o]", json_text(serial->message)) : json_array());
    json_object_set_new(object, "vectorizable", json_boolean(!loop->no_vectors));
    json_object_set_new(object, "tileable", json_boolean(!loop->no_tiles));
    json_object_set_new(object, "refusals", refusals);
}

static json_t *loop_json(const LoopFacts *loop)
{
    const char *counter = words_counter(loop);
    Span span = loop->site.stmt->span;
    json_t *object =
        json_pack("{si si so so si}", "line", span_line(span), "last_line", span_last_line(span),
                  "routine", json_text(loop->site.routine->symbol->name), "counter",
                  counter ? json_text(counter) : json_null(), "depth", loop->depth);
    add_verdicts(object, loop);

    json_t *checks = json_array(), *remedies = json_array();
    StringList conditions = words_conditions(loop);
    for (int i = 0; i < conditions.count; i++)
        json_array_append_new(checks, json_text(conditions.items[i]));
    for (int i = 0; i < loop->remedies.count; i++) {
        const Remedy *remedy = &loop->remedies.items[i];
        json_array_append_new(remedies, json_pack("{ss si si}", "name", remedy->name, "loops",
                                                  remedy->loops, "parallel", remedy->parallel));
    }
    json_object_set_new(object, "private", names(&loop->parallelism.privates));
    json_object_set_new(object, "reductions", names(&loop->parallelism.reductions));
    json_object_set_new(object, "checks", checks);
    json_object_set_new(object, "dependences", dependences_json(loop));
    json_object_set_new(object, "remedies", remedies);
    return object;
}

static void add_nest(const Listing *nest, void *loops)
{
    for (int i = 0; i < nest->count; i++)
        json_array_append_new(loops, loop_json(&nest->items[i]));
}

int listing_write_json(const ListingScope *scope, json_t *result)
{
    json_t *loops = json_array();
    listing_each_nest(scope, add_nest, loops);
    json_object_update_new(result, json_pack("{si so}", "version", 1, "loops", loops));
    return (int)json_array_size(loops);
}
