### The types of a listing.

## Types. In French, the members of a collection are in the plural, and `de` is elided before a vowel.

type-any = { $is_plural ->
    [true] valeurs quelconques
   *[false] quelconque
}
type-never = sans valeur
type-scalar = { $is_plural ->
    [true] { $kind ->
        [boolean] booléens
        [integer] entiers
        [stamp] estampilles
        [process] processus
        [id] identifiants
        [infinity] valeurs infinies
        [symbol] symboles
       *[none] valeurs aucun
    }
   *[false] { $kind ->
        [boolean] booléen
        [integer] entier
        [stamp] estampille
        [process] processus
        [id] identifiant
        [infinity] infini
        [symbol] symbole
       *[none] aucun
    }
}
type-union = { $first } ou { $second }
type-empty = { $is_plural ->
    [true] { $shape ->
        [list] listes vides
        [map] dictionnaires vides
       *[set] ensembles vides
    }
   *[false] { $shape ->
        [list] liste vide
        [map] dictionnaire vide
       *[set] ensemble vide
    }
}
type-collection = { $is_plural ->
    [true] { $shape ->
        [list] listes
       *[set] ensembles
    }
   *[false] { $shape ->
        [list] liste
       *[set] ensemble
    }
} { $has_vowel ->
    [true] d'{ $members }
   *[false] de { $members }
}
type-map = { $is_plural ->
    [true] dictionnaires
   *[false] dictionnaire
} { $has_vowel ->
    [true] d'{ $members }
   *[false] de { $members }
} vers { $values }

## A value within a sentence. In French it may have either gender, and cannot follow `de` or `à`.

the-integer = l'entier { $value }
the-symbol = le symbole { $value }
the-record = l'enregistrement { $record } { $value }
the-collection = { $shape ->
    [tuple] le n-uplet
    [list] la liste
    [map] le dictionnaire
   *[set] l'ensemble
} { $value }
the-plain-value = la valeur { $value }

## Operations that fail on all values of their types

type-needed = il faut ici { $needed }, et cette expression est de type `{ $found }`
needed-condition = une condition
needed-condition-help = comparez-la à une valeur
needed-integer = un entier
needed-integer-help = écrivez un nombre, ou calculez-en un
needed-collection = un ensemble, une liste ou un dictionnaire
needed-collection-help = un intervalle d'entiers s'écrit `1..n`
needed-process = un processus
needed-process-help = un processus se désigne par son numéro, de 1 à `n`
needed-receiver = un destinataire
needed-receiver-help = indiquez un processus, ou un ensemble de processus
types-not-operands = `{ $operation }` ne s'applique pas à { $types }
operand-needs-list-help = écrivez `[{ $member }]` pour la liste réduite à cet élément
operand-needs-set-help = écrivez `{"{"}{ $member }{"}"}` pour l'ensemble réduit à cet élément
operands-mismatch-help = cette opération échoue à chaque exécution ; modifiez l'un des deux opérandes
argument-mismatch-help = cet appel échoue à chaque exécution ; passez une autre valeur
types-not-comparable = on ne peut pas comparer { $types }
types-not-comparable-help = l'ensemble vide s'écrit `{"{"}{"}"}`, la liste vide `[]` et le dictionnaire vide `{"{"}:{"}"}`
types-not-ordered = il n'y a pas d'ordre sur { $types }
types-not-ordered-help = on ne peut ordonner que deux valeurs de même nature
type-has-no-members = une valeur de type `{ $found }` n'a pas d'éléments
type-has-no-members-help = pour comparer deux valeurs, écrivez `=` ou `!=`
type-has-no-key = une valeur de type `{ $found }` n'a pas cette clé ou cet indice
type-has-no-key-help = un dictionnaire a des clés, une liste ou un n-uplet a des indices à partir de 0 ; le dictionnaire vide s'écrit `{"{"}:{"}"}`
type-not-assignable = on ne peut pas affecter cette partie d'une valeur de type `{ $found }`
type-not-assignable-help = seuls les listes, les dictionnaires et les enregistrements se modifient en partie ; le dictionnaire vide s'écrit `{"{"}:{"}"}`
type-not-unpacked = une valeur de type `{ $found }` ne se décompose pas en { NUMBER($n) } { NUMBER($n) ->
    [one] nom
   *[other] noms
}
type-not-unpacked-help = écrivez un nom par composante du n-uplet ou de la liste
