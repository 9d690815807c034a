"""Input that is nearly right, since wholly random input is refused at the first character."""

from hypothesis import strategies as st

odd_text = st.text(st.characters(), max_size=12) | st.sampled_from(
    ["", " ", "\0", "\n", "\ud800", "ß", "İ", "²", "٣", "{name}", "[a]", "%s", "'", '"', "\\", "-", "x" * 300]
)
odd_numbers = st.integers() | st.floats() | st.sampled_from([0, -1, 1, 0.5, 10**15, 10**400, 1e308])
scalars = st.none() | st.booleans() | odd_numbers | odd_text


def documents(keys, leaves=scalars):
    """Any JSON, with keys mostly from `keys`."""
    names = st.sampled_from(keys.split()) | odd_text
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=4),
        max_leaves=8,
    )


def made_of(pieces, gaps=(" ",), most=8):
    """Text of `pieces`, which are separated by |, and now and then something else."""
    piece = st.sampled_from(pieces.split("|"))
    word = st.one_of(piece, piece, piece, st.integers(0, 70).map(str), odd_text)
    parts = st.lists(st.tuples(word, st.sampled_from(gaps)).map("".join), min_size=1, max_size=most)
    return parts.map("".join)
