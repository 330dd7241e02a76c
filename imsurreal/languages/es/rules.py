"""What is true of Spanish, beyond what it shares with its kin."""

from types import MappingProxyType

from imsurreal.languages.romance import Romance


class Spanish(Romance):
    commonest_lemmas = "el y él su con haber más tener hacer pero"
    deep_lemmas = MappingProxyType(
        {
            "kept articles": "uno",
            "kept verbs": "hacer seguir comenzar empezar dejar volver llegar parecer",
            "complementizers": "que",
            "Tense=Fut": "ir",
            "Mood=Pot": "poder",
            "Mood=Nec": "deber",
            "Aspect=Perf": "haber",
            "Aspect=Prog": "estar",
        }
    )
