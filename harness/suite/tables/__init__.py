"""The one reader of tables, as people save them.

`splitting` makes rows of cells from text. `layout` finds the header, `rows` tells data from what
is not, and `cells` checks the declared columns. `reader` joins these, for `plain` and `vectors`.
"""
