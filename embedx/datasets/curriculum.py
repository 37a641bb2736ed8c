"""The invented maths curriculum of the simulated school."""

# Each part's kinds of task, with a wording in which {topic}, {a} and {b} are filled in.
ACTIONS = {
    "Numbers": ["Add", "Subtract", "Multiply", "Compare"],
    "Measures": ["Add", "Subtract", "Convert", "Estimate"],
    "Geometry": ["Draw", "Measure", "Prove", "Estimate"],
    "Algebra": ["Simplify", "Solve", "Multiply", "Prove"],
    "Functions": ["Graph", "Solve", "Evaluate", "Compare"],
    "Statistics": ["Graph", "Interpret", "Evaluate", "Estimate"],
}
WORDINGS = {
    "Add": "Work out these {a} sums of {topic}.",
    "Subtract": "Find the difference in each of these {a} pairs of {topic}.",
    "Multiply": "Multiply each of these {topic} by {b}.",
    "Compare": "Put these {a} {topic} in order, and say how you decided.",
    "Convert": "Write each of these {a} {topic} in another unit.",
    "Estimate": "Give a rough answer to {a} questions on {topic}, then check it.",
    "Draw": "Construct {a} {topic} with a ruler and compasses.",
    "Measure": "Find the {a} marked sizes in this figure of {topic}.",
    "Prove": "Show that statement {b} about {topic} always holds.",
    "Simplify": "Write these {a} {topic} as simply as you can.",
    "Solve": "Find x in {a} problems on {topic}.",
    "Graph": "Plot {a} examples of {topic} and label the axes.",
    "Evaluate": "Calculate the value asked for in {a} cases of {topic}.",
    "Interpret": "Say in {a} sentences what these {topic} tell you.",
}
# Each grade's chapters in textbook order, as "part: topic".
CHAPTERS = {
    6: "Numbers: numbers, Measures: lengths, Numbers: decimals, Measures: durations, Geometry: angles, "
    "Statistics: bar charts",
    7: "Numbers: fractions, Geometry: triangles, Measures: areas, Numbers: negative numbers, Algebra: expressions, "
    "Statistics: averages",
    8: "Numbers: powers, Algebra: linear equations, Geometry: right triangles, Measures: volumes, "
    "Functions: proportions, Statistics: frequencies",
    9: "Numbers: square roots, Algebra: inequalities, Functions: linear functions, Geometry: similar shapes, "
    "Measures: speeds, Statistics: probabilities",
    10: "Algebra: systems of equations, Geometry: vectors, Functions: quadratic functions, Geometry: circles, "
    "Algebra: polynomials, Statistics: samples",
    11: "Algebra: sequences, Functions: derivatives, Measures: radians, Functions: exponentials, "
    "Geometry: dot products, Statistics: random variables",
    12: "Functions: limits, Functions: logarithms, Numbers: complex numbers, Functions: integrals, "
    "Geometry: planes in space, Statistics: distributions",
}
