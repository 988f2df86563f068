### Counts, lists and errors that many parts share.

n-processes = { NUMBER($n) } processus
n-steps = { NUMBER($n) } pas
n-runs = { NUMBER($n) } { NUMBER($n) ->
    [one] exécution
   *[other] exécutions
}
n-states = { NUMBER($n) } { NUMBER($n) ->
    [one] état
   *[other] états
}
n-links = { NUMBER($n) } { NUMBER($n) ->
    [one] lien
   *[other] liens
}
n-values = { NUMBER($n) } { NUMBER($n) ->
    [one] valeur
   *[other] valeurs
}
n-messages = { NUMBER($n) } { NUMBER($n) ->
    [one] message
   *[other] messages
}
n-events = { NUMBER($n) } { NUMBER($n) ->
    [one] événement
   *[other] événements
}
n-operations = { NUMBER($n) } { NUMBER($n) ->
    [one] opération
   *[other] opérations
}
n-networks = { NUMBER($n) } { NUMBER($n) ->
    [one] réseau
   *[other] réseaux
}
n-cases = { NUMBER($n) } cas
list-more = { NUMBER($n) } { NUMBER($n) ->
    [one] autre
   *[other] autres
}
list-and = { $others } et { $last }
list-none = aucun
error-with-help = { $message } ; { $help }
did-you-mean = vouliez-vous écrire `{ $name }` ?
choose-from = choisissez parmi { $names }
write-instead = écrivez `{ $code }`
write-it-like = écrivez par exemple `{ $code }`
cannot-write = impossible d'écrire : { $cause }
use-newer-jeton = utilisez un Jeton plus récent
other-format = ce fichier est au format { $found }, et ce Jeton lit le format { $known }
