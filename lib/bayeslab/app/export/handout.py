"""Take the answers out of a notebook, wherever we, nbgrader, otter or Jupyter Book keep them."""

import ast
import re

from IPython.core.inputtransformer2 import TransformerManager

from bayeslab._saving import ANSWER
from bayeslab.app.export import markup
from bayeslab.app.export.cells import Cell
from bayeslab.app.export.outputs import CODE, OUTPUT, PROSE

_ANSWER_TAGS = {"solution", "solutions", "otter-assign-solution-cell"}
_BLOCK = r"(?P<block>SOLUTIONS?|(?:HIDDEN )?TESTS|MARK SCHEME)"
# A marker has a line to itself, apart from the signs that make it a comment.
_MARKER = re.compile(rf"(?P<indent>\s*)\W*(?P<end>BEGIN|END) {_BLOCK}( NO PROMPT)?\W*", re.I)
_GATE = re.compile(r"(?m)^[`:]{3,}\{solution-(start|end)\}.*\n(:.*\n)*[`:]{3,}$")
_SOLVED_LINE = re.compile(
    r"(?P<start>\s*(?:[\w, .\[\]]+ = |return )?).*#\s*(SOLUTION|SEED)(?P<silent> NO PROMPT)?\s*"
)
_PROMPT_MARKER = re.compile(r"""\s*(["']{3};? *)?# *(BEGIN|END) PROMPT\s*""")
_FOR_THE_MARKER = re.compile(
    r"\A\W*(HIDDEN( TEST)?|IGNORE|ASSIGNMENT CONFIG)\W*$|\A#\s*(BEGIN|END) QUESTION\b", re.I | re.M
)
_SOLUTION_HEADING = re.compile(r"(?m)^\s*\*\*SOLUTION:?\*\*(?s:.*)")
_FOLDED_DIRECTIVE = re.compile(
    r"""(?msx)^\ *(?P<fence>`{3,}|:{3,})\ *
    (\{(solution|dropdown|toggle)\} | \{[\w-]+\}[^\n]*\n(:[^\n]*\n)*:class:[^\n]*(dropdown|toggle))
    .*?(^\ *(?P=fence)\ *$|\Z)"""
)
_FOLD_TAG = re.compile(r"(</?details\b[^>]*>)", re.I)
_UNSEEN = "details, template, [hidden], [style*='display:none' i], [style*='display: none' i]"


def remove_solutions(cells: list[Cell]) -> None:
    """Remove what is marked as a solution or is hidden, and every output that comes from it."""
    open_blocks: set[str] = set()
    secret_names: set[str] = set()
    modules: set[str] = set()
    for cell in cells:
        node, tags, original = cell.node, cell.tags, cell.node.source
        outputs = node.get("outputs", [])
        node.source = _without_solutions(cell, open_blocks)
        is_solved = node.source != original
        cell.has_room = "question" in tags or (
            is_solved and node.cell_type == "markdown" and not tags & _ANSWER_TAGS
        )
        if node.cell_type == "code":
            uses_secret = _follow(original, node.source, secret_names, modules)
            if uses_secret and node.outputs and not is_solved:
                cell.losses.append("its output comes from a solution, so the handout leaves it out")
            if is_solved or uses_secret or tags & {"hide-cell", "hide-output"}:
                node.outputs = []
        # On paper, the room after a homework's question stands in for its answer cell.
        stores_answer = any(ANSWER in output.get("data", {}) for output in outputs)
        if stores_answer or tags & {"hide-cell", "hide-input", "collapsed-input", "remove-input"}:
            node.source = ""


def _without_solutions(cell: Cell, open_blocks: set[str]) -> str:
    """Give what a student may see of the source. A block may stay open into the next cells."""
    is_code, was_in_block = cell.node.cell_type == "code", bool(open_blocks)
    source = cell.node.source
    if not is_code:
        gates = {"start": "BEGIN SOLUTION", "end": "END SOLUTION"}
        source = _GATE.sub(lambda gate: gates[gate[1]], source)
        source = _SOLUTION_HEADING.sub("", _FOLDED_DIRECTIVE.sub("", source))
    kept, is_marked = [], False
    for line in source.split("\n"):
        # otter puts a block of lines inside a block of cells of the same name.
        if marker := _MARKER.fullmatch(line):
            is_marked, block = True, marker["block"].upper().rstrip("S")
            block += " lines" if is_code else ""
            if marker["end"].upper() == "END":
                open_blocks.discard(block if block in open_blocks else block.removesuffix(" lines"))
                continue
            if block == "SOLUTION lines" and "NO PROMPT" not in line:
                kept.append(f"{marker['indent']}...")
            open_blocks.add(block)
        elif open_blocks - ({"SOLUTION"} if is_code else set()):
            continue
        elif is_code and (solved := _SOLVED_LINE.fullmatch(line)):
            is_marked = True
            kept += [] if solved["silent"] or "SEED" in line else [f"{solved['start']}..."]
        elif not _PROMPT_MARKER.fullmatch(line):
            kept.append(line)
    is_graded = cell.node.metadata.get("nbgrader", {}).get("solution")
    is_all_answer = not is_marked and (is_graded or was_in_block)
    if is_all_answer or cell.tags & _ANSWER_TAGS or _FOR_THE_MARKER.search(source):
        return "..." if is_graded and is_code else ""
    return "\n".join(kept)


def _follow(source: str, shown: str, secret_names: set[str], modules: set[str]) -> bool:
    """Say whether the code uses what a solution made, and bring those names up to date."""
    public, uses_secret = set(map(ast.dump, _statements(shown))), False
    for statement in _statements(source):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                made, read = {name}, read - made
            case ast.AugAssign():
                read |= made
            case ast.Import() | ast.ImportFrom():
                modules |= {(a.asname or a.name).partition(".")[0] for a in statement.names}
            case ast.Assign(
                targets=[ast.Subscript(ast.Name(name)) | ast.Attribute(ast.Name(name))]
            ) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name)))
            ):  # it may change in place, as in `model.fit(X, y)`
                made = {name} - modules
        if read & secret_names or ast.dump(statement) not in public:
            secret_names |= made
            uses_secret = True
        else:
            secret_names -= made
    return uses_secret


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except SyntaxError:  # a cell that is meant to fail, or what is left of a solution
        return []


def remove_folds(cells: list[Cell]) -> None:
    """Remove what is folded away. A fold may open in one cell or output, and close in another."""
    places = [(cell, i) for cell in cells for i in range(len(cell.parts))]
    pieces = [  # each is a tag of a fold, or what stands between two
        (place, piece)
        for place, (cell, i) in enumerate(places)
        for piece in _FOLD_TAG.split(re.sub("(?s)<!--.*?-->", "", cell.parts[i].html))
    ]
    opened: list[int] = []
    folded: set[int] = set()
    with_folds: set[int] = set()
    for at, (place, piece) in enumerate(pieces):
        if _FOLD_TAG.fullmatch(piece) and piece[1] != "/":
            opened.append(at)
            with_folds.add(places[place][0].number)
        elif _FOLD_TAG.fullmatch(piece) and opened:
            folded.update(range(opened.pop(), at + 1))
    kept = [""] * len(places)
    for at, (place, piece) in enumerate(pieces):
        kept[place] += "" if at in folded else piece
    for (cell, i), html in zip(places, kept, strict=True):
        if cell.parts[i].kind in (PROSE, OUTPUT):
            page = markup.parsed(html)
            for unseen in page.select(_UNSEEN):  # a fold that never closes ends with its cell
                unseen.extract()
            html = str(page)
        cell.parts[i] = cell.parts[i]._replace(html=html)
    for cell in cells:
        if cell.number in with_folds:
            cell.has_room = True
            # Code that makes a fold holds what is in the fold.
            cell.parts = [part for part in cell.parts if part.kind != CODE]
