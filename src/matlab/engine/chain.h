/* Predicts the steps in which an engine evaluates an expression (Kiepas et al., LCPC 2019).
 *
 * In the instruction tree each operator or call is a block and each copied slice a leaf. A block
 * merges into its parent if both are combinable and it has no sibling to its right. The execution
 * chain is this minimal tree in post-order. */
#ifndef WHET_MATLAB_ENGINE_CHAIN_H
#define WHET_MATLAB_ENGINE_CHAIN_H

#include "matlab/analysis/traits.h"
#include "matlab/engine/model.h"

typedef struct Step Step;
typedef VECTOR(Step *) Steps;

struct Step {
    const Expr *value;       /* what it gives */
    const Expr *slice;       /* what is copied; NULL for a block */
    StringList instructions; /* of a block, the outermost first */
    Steps children;
    bool splits; /* this copy keeps two blocks apart that would merge without it */
};

typedef struct {
    Steps roots; /* of the minimal tree */
    Steps steps;
    int blocks;
} Chain;

Chain chain_predict(const EngineModel *model, const Known *known, const Expr *expr);

/* The roots of the instruction tree, before any block merges. */
Steps chain_tree(const EngineModel *model, const Known *known, const Expr *expr);

/* Which kind of slice an expression is; SLICE_KINDS if it is none. */
SliceKind chain_slice_kind(const Known *known, const Expr *expr);

/* "A" for a copy, and "[plus times]" for a block. */
const char *chain_describe_step(Arena *arena, const Step *step);

#endif
