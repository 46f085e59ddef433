"""Three notebooks with the habits of public ones: a lecture, a practical and a homework sheet."""

from base64 import b64encode
from io import BytesIO

from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from PIL import Image

from tools.browser import write_notebook


def text(source, *tags, **metadata):
    return new_markdown_cell(source, metadata={"tags": list(tags), **metadata})


def code(source, *tags, **metadata):
    return new_code_cell(source, metadata={"tags": list(tags), **metadata})


def teal():
    Image.new("RGB", (40, 30), "teal").save(file := BytesIO(), "png")
    return file.getvalue()


def write(folder, cells):
    (folder / "teal.png").write_bytes(teal())
    return write_notebook(folder / "own.ipynb", *cells)


LECTURE = [
    text("# Lecture 3: Fish\n\n## Sea bass, or salmon?"),
    text("\\begin{align}\np(x) &= a_1 * b_1 \\\\\nq(x) &= a_2 * b_2\n\\end{align}"),
    text("Bayes:\n\n\\begin{equation}\nP(\\omega_1 \\mid x) = \\frac{a}{b}\n\\end{equation}"),
    text(r"$\newcommand{\vx}{\mathbf{x}}\DeclareMathOperator{\sgn}{sgn}$"),
    text(r"Decide by $\sgn(w^T \vx)$, or $\boldsymbol{\mu}_1$ and $\cancel{p(x)}$."),
    text('Note\n<div class="alert alert-info">\nDecide $\\omega_1$ if $p_1 > p_2$.\n</div>'),
    text("| name | formula | note |\n| --- | :-: | --: |\n| posterior | $P(y|x)$ | what we want |"),
    text(r"Old fonts: ${\bf w}^T {\bf x} + b$ and ${\cal N}(0, 1)$ and $\rm{MAP}$"),
    text("The loss is\n$$\nL = a\n- b\n$$\nand on."),
    text(r"A line, $$y = x \tag{1} \label{eq:one}$$ see $\eqref{eq:one}$"),
    text(r"$$y = \begin{cases} 1 & \text{if $x > 0$} \\ 0 & \text{otherwise} \end{cases}$$"),
    text(r"$$\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}$$"),
    text(r'$\color{red}{w}^T x$, $\boxed{x_0 = 2}$, <font color="red">the red class</font>'),
    text(r"Brackets, \\(a^2\\) and \\[b_1 + b_2\\] and a price of \\$5 or \\$6"),
    text(r"$p < q$ and $a<b, c>d$ and $\text{if } x<y$ and $\text{a<b}$ and $\argmax_k$"),
    text("> **Theorem.** For $x^*$ and $y^*$,\n> $$x^* \\le y^*$$\n\nIt costs $5."),
    text("Write `$x$` or `$$`, and *see $a_1$* or **$b$**.\n\n```python\ncost = '$1' + '$2'\n```"),
    text("1. First\n    - inner $a_i$\n    - ~~wrong~~\n2. Second\n\n* [x] done\n\n---\n#Not"),
    text("<center><b>Centred</b></center>\n\nTerm\n: not a definition list"),
    text("See [above](#Sea-bass,-or-salmon?), [next](other.ipynb) and https://example.org/a_b_c."),
]

ATTACHED = text('Attached <img src="attachment:a.png" width="60"> ![](attachment:a.png)')
ATTACHED.attachments = {"a.png": {"image/png": b64encode(teal()).decode()}}
PRACTICAL = [
    text("# Practical 2"),
    ATTACHED,
    text('Beside it: ![teal](teal.png) <img src="./teal.png" style="width:20px">'),
    code(
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport pandas as pd\n"
        "from IPython.display import HTML, SVG, Image, Latex, Markdown, Math, display"
    ),
    code("figure, ax = plt.subplots(figsize=(3, 2))\n(line,) = ax.plot([0, 1], [0, 1])"),
    code(
        "from matplotlib.animation import FuncAnimation\n"
        "film = FuncAnimation(figure, lambda k: line.set_ydata([0, k / 3]), frames=3)\n"
        "film.save('film.gif', writer='pillow')\nImage('film.gif')"
    ),
    code("""display(HTML('<img src="teal.png">'), Image(url="teal.png"))"""),
    code("pd.DataFrame([[40, 2], [5, 53]]).style.background_gradient()"),
    code("pd.DataFrame({'a': [1.5, 2], 'b': ['x', '<y>']}).set_index('b')"),
    code(r'print("\033[1mbold\033[0m and \033[31mred\033[0m, <b>$1 and $2</b>")'),
    code(r'display(Latex(r"\begin{align} a &= b \\ c &= d \end{align}"), Math(r"x^2 < 3"))'),
    code(r'Markdown("The error is **7 %**, or $e_1$")'),
    code(
        """circle = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2" width="40">'\n"""
        """circle += '<circle cx="1" cy="1" r="1" fill="teal"/></svg>'\n"""
        "display(HTML(circle), SVG(circle))"
    ),
    code('print("Exercise 3: classify x = 2.5")'),
    new_raw_cell("raw text"),
]

HIDDEN = {"source_hidden": True}
GRADED = {"solution": True, "grade_id": "a", "schema_version": 3}
# Each SECRET must go, and each KEEP must stay.
HOMEWORK = [
    new_raw_cell("# ASSIGNMENT CONFIG\nseed: SECRET"),
    text("# Sheet 4\n\nKEEP1 <details><summary>Answer</summary>SECRET</details> KEEP2"),
    text("KEEP3\n\n<DETAILS open><details>SECRET</details>SECRET</DETAILS> <!-- SECRET -->"),
    text('KEEP4 <span style="display:none">SECRET</span><div hidden>SECRET</div>'),
    text("KEEP5, with `<details>` in code"),
    text("KEEP6\n\n<details><summary>Never closed</summary>\n\nSECRET"),
    text("KEEP7\n\n<details><summary>Answer</summary>\n"),
    text("SECRET ![](teal.png)"),
    code("print('SECRET')"),
    text("SECRET </details> KEEP8"),
    text("SECRET", "remove-cell"),
    text("SECRET", "hide_cell"),
    text("SECRET", jupyter=HIDDEN),
    text("SECRET", slideshow={"slide_type": "notes"}),
    code("print('SECRET')", "Solution"),
    code("print('SECRET')", "hide-cell"),
    code("x = 'SECRET'", jupyter=HIDDEN),
    code("print('KEEP9')  # SECRET", "hide-input"),
    code("print('KEEP10')  # SECRET", "remove-input"),
    code("print('secret'.upper())  # KEEP11", "hide-output"),
    code("print('secret'.upper())  # KEEP12", "remove-output"),
    code("print('secret'.upper())  # KEEP13", jupyter={"outputs_hidden": True}),
    code("from IPython.display import Markdown\nMarkdown('<details>SECRET</details>')"),
    code(
        "from ipywidgets import HTML, Accordion\n"
        "Accordion([HTML('SECRET')], titles=['Show the answer'])"
    ),
    # nbgrader
    code("def f(KEEP14):\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION"),
    code("result = f(1)  # KEEP15"),
    code("print(result)"),
    code("result = 'keep16'\nprint(result.upper())"),
    code("assert f  # KEEP17\n### BEGIN HIDDEN TESTS\nassert 'SECRET'\n### END HIDDEN TESTS"),
    text("KEEP18\n\n=== BEGIN MARK SCHEME ===\n\nSECRET\n\n=== END MARK SCHEME ==="),
    text("SECRET", nbgrader=GRADED),
    code("print('SECRET')", nbgrader=GRADED),
    code("found = []"),
    code("found.append('SECRET')", "solution"),
    code("found"),
    # otter
    new_raw_cell("# BEGIN QUESTION\nname: SECRET"),
    text("KEEP19"),
    new_raw_cell("# BEGIN SOLUTION"),
    code("KEEP20 = 'SECRET' # SOLUTION\nz = 'SECRET' # SOLUTION NO PROMPT\nKEEP20"),
    code("# BEGIN SOLUTION\nz = 'SECRET'\n# END SOLUTION\nKEEP21 = 1"),
    text("SECRET"),
    code("print('SECRET')"),
    new_raw_cell("# END SOLUTION"),
    new_raw_cell("# BEGIN TESTS"),
    code("# HIDDEN\nassert z == 'SECRET'"),
    code("z == 'SECRET'"),
    new_raw_cell("# END TESTS"),
    new_raw_cell("# END QUESTION"),
    text("KEEP22\n\n**SOLUTION:** SECRET"),
    code('## Ignore ##\nprint("SECRET")'),
    # Jupyter Book
    text("KEEP23\n\n````{solution} one\nSECRET\n```python\nSECRET\n```\nSECRET\n````\n\nKEEP24"),
    text(":::{admonition} Answer\n:class: tip, dropdown\nSECRET\n:::\n\nKEEP25"),
    text("```{solution-start} two\n:class: dropdown\n```"),
    code("print('SECRET')"),
    text("SECRET\n\n```{solution-end}\n```"),
    # ours
    code("print('keep26'.upper(), 'Exercise 3: classify x = 2.5')", "question"),
    code("from bayeslab import check\ncheck('1.1', 15 / 19)"),
]
