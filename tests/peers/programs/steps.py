"""Puts one time step of a program into `record`, by editing its syntax tree as a user would.

The body of the program's outermost loop becomes a function, which is decorated. A program with no
loop over time is one step, and is decorated whole.
"""

import ast
from collections.abc import Iterable
from types import CodeType

from suite import Program

# The plain numbers that differ in each step, and so stay outside it. None: there is no such loop.
COUNTERS: dict[str, set[str] | None] = {
    "cavity_flow": set(),
    "channel_flow": {"stepcount"},
    "nbody": {"i", "t"},
    "vadv": None,
}


def names_in(nodes: Iterable[ast.AST], context: type = ast.expr_context) -> set[str]:
    return {
        each.id
        for node in nodes
        for each in ast.walk(node)
        if isinstance(each, ast.Name) and isinstance(each.ctx, context)
    }


def names_assigned(statements: Iterable[ast.stmt]) -> set[str]:
    """Without those of `x += y`, which writes into the same array."""
    return names_in((each for each in statements if isinstance(each, ast.Assign)), ast.Store)


def names_read_first(statements: list[ast.stmt]) -> set[str]:
    read: set[str] = set()
    for index, statement in enumerate(statements):
        context = ast.expr_context if isinstance(statement, ast.AugAssign) else ast.Load
        read |= names_in([statement], context) - names_assigned(statements[:index])
    return read


class MasksToWhere(ast.NodeTransformer):
    """Makes `x[x > 0] = f(x[x > 0])` a `where`, as the files for JAX do.

    The shape of a selection depends on values, which a recording cannot read.
    """

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        target = node.targets[0]
        if not (isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Compare)):
            return node

        array, mask = ast.unparse(target.value), ast.unparse(target.slice)
        value = ast.unparse(node.value).replace(ast.unparse(target), array)
        return ast.parse(f"{array} = np.where({mask}, {value}, {array})").body[0]


def extract_step(function: ast.FunctionDef, counters: set[str]) -> ast.FunctionDef:
    """Returns the step, and leaves a call of it in the function's loop."""
    loop = next(each for each in function.body if isinstance(each, ast.For | ast.While))
    inside = [each for each in loop.body if not names_in([each]) & counters]
    outside = [each for each in loop.body if each not in inside]

    # Of `history[i] = f(x)`, the step computes the right side and the loop stores it.
    stores = [each for each in outside if isinstance(each, ast.Assign)]
    counts = [each for each in outside if each not in stores]

    local_names = {each.arg for each in function.args.args} | names_in([function], ast.Store)
    read = names_read_first(inside + [ast.Expr(each.value) for each in stores]) & local_names
    tested = names_in([loop.test]) if isinstance(loop, ast.While) else set()
    results = sorted(names_assigned(inside) & (read | tested))
    targets = list(results)
    for store in stores:
        target = store.targets[0]
        is_many = isinstance(target, ast.Tuple)
        targets += map(ast.unparse, target.elts if is_many else [target])
        results.append("*" * is_many + ast.unparse(store.value))

    call = f"recorded_step({', '.join(sorted(read))})"
    if results:
        inside += ast.parse(f"return {', '.join(results)},").body
    loop.body = ast.parse(f"{', '.join(targets)}, = {call}" if results else call).body + counts

    step = ast.parse(f"def {call}: pass").body[0]
    step.body = inside
    return step


def compile_with_step(program: Program) -> CodeType:
    """The program's NumPy file, whose code expects the decorator under the name `record`."""
    tree = MasksToWhere().visit(ast.parse(program.file("_numpy").read_text()))
    name = program.info["func_name"]
    step = next(each for each in tree.body if getattr(each, "name", None) == name)

    counters = COUNTERS[program.name]
    if counters is not None:
        step = extract_step(step, counters)
        tree.body.append(step)
    step.decorator_list.append(ast.Name("record", ast.Load()))
    return compile(ast.unparse(tree), f"{program.name} with a recorded step", "exec")
