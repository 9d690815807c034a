"""Classes of common words, which tell a request's frame from its content."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = words(
    """a an the this that these those my our your his her their its i me we us you it they them he she
    some any all every each both no not another other same more to of for from in into on onto off at by
    with about up down out over as and or but so if then than is are am was were be been being do does did
    have has had will would can could should shall may might must what which when where who how why there
    here please now just also too again still already currently right really very new current next last
    whole entire everything anything something nothing thing things item items stuff thanks okay ok
    yes hey well actually anymore only whichever whatever"""
)
VAGUE_WORDS = words("""1 one ones 1st latest previous certain specific later soon sometime made remind""")
THINGS = frozenset({"timer", "alarm", "reminder", "list"})
DEFINITE = ("the ", "my ", "our ")
USUAL_NAMES = frozenset({"todo"})
ENDS_ITEMS = words("""i we you it that them so because cause since unless if please list be too also well""")
FILLERS = words(
    """on off like say make let around maybe instead think timer alarm reminder list percent level time
    louder quieter bit little exactly sharp long extra"""
)
LEAD_INS = frozenset({"to", "about", "of", "that", "add", "just"})
ACTIONS = words(
    """set start turn switch add put cancel delete remove clear run open close stop change play tell call
    make remind wake"""
)
ORDERS = ACTIONS - {"tell"}
REMOVING = ("cancel ", "delete ", "get rid of ")
CALM_ORDERS = ORDERS - {"call", "stop", "run", "wake"}
"""Nobody opens the report of an emergency with one of these."""
OATHS = frozenset({"damn", "damned", "darn", "bloody", "stupid", "blasted", "noisy", "annoying", "fucking"})
NOT_IN_NAMES = FUNCTION_WORDS - {"up", "down", "out", "over"}
SPEAKERS = frozenset({"i", "we"})
"""A sentence that opens with one may be only a remark."""
