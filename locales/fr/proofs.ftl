### Proofs for every number of processes.

## What a proof covers and assumes

proof-every-n = tout n
proof-scope = pour { $covers }, en supposant { $assumes }
proof-any-requests = tout nombre de demandes
proof-any-votes = tous les votes possibles
proof-any-inputs = tout nombre d'entrées
proof-any-initiators = tout ensemble d'initiateurs
proof-any-one-initiator = tout choix d'un unique initiateur
proof-any-ids = tout choix d'identifiants positifs
proof-complete = un réseau complet
proof-ring = un anneau
proof-fifo = des canaux FIFO
proof-all-initiate = tous les processus initiateurs
proof-no-faults = l'absence de fautes

## How an attempt ends

proof-found = { NUMBER($views) } { NUMBER($views) ->
    [one] vue de { n-processes } couvre
   *[other] vues de { n-processes } couvrent
} tous les états accessibles
proof-bad-view = une vue de { n-processes } y contrevient, sans qu'une exécution le fasse forcément
proof-too-many-views = les vues de { n-processes } sont trop nombreuses pour cet effort
proof-at-limit = la recherche d'une preuve a atteint { $limit }
proof-one-lack = Les vues { $lack }
proof-two-lacks = Les vues { $one }, et { $other }
proof-lacks-condition = ne permettent pas de trancher `{ $condition }` ({ $place })
proof-lacks-variables = gardent trop peu d'information sur { $names }
proof-lacks-counts = ne permettent pas de compter les messages { $names }
proof-unconfirmed = la vérification de la preuve a échoué, ce qui est un bogue de Jeton

## What the method does not cover

proof-beyond-assumption = la méthode ne couvre pas `{ $code }`
proof-beyond-layers = la méthode ne couvre pas les couches
proof-beyond-roles = la méthode ne couvre pas les rôles
proof-beyond-quorum = la méthode ne couvre pas les règles de quorum
proof-beyond-guarded-after = la méthode ne couvre pas `{ $after }` combiné à `{ $when }`
proof-beyond-object = la méthode ne couvre pas les objets
proof-beyond-shared = la méthode ne couvre pas les problèmes à variables partagées
proof-beyond-rounds = la méthode ne couvre pas les rondes

## Why an attempt gives up

proof-unnamed-processes = le code parle de plus de processus qu'une vue n'en nomme
proof-odd-leader = les vues ne permettent pas d'établir que l'élu est un identifiant ({ $place })
proof-view-stamps = une vue a trop d'estampilles
proof-landmarks = le code distingue trop de processus particuliers
proof-step-stamps = un pas crée trop d'estampilles
proof-repeated-key = un dictionnaire peut recevoir deux fois la même clé
proof-large-value = une valeur devient trop grande
proof-shared-ghosts = une vue ne contient pas les fantômes partagés
proof-all-messages = une vue ne contient pas tous les messages en transit
proof-endless-recursion = une récursion ne se stabilise pas
proof-waiting-handlers = trop de gestionnaires peuvent attendre en même temps
proof-many-messages = un pas peut envoyer trop de messages à un même processus
proof-many-cases = un pas a trop de cas
proof-endless-loop = une boucle ou une récursion ne se stabilise pas

## The facts that `--explain` lists. Each statement is said as it is if `$truth`, and else denied

fact-equivalence = { $one } si et seulement si { $other }
fact-implication = si { $condition }, alors { $result }
fact-is-true = { $truth ->
    [true] { $subject } est vrai
   *[false] { $subject } est faux
}
fact-counts = { $truth ->
    [true] { $subject } compte { $j }
   *[false] { $subject } ne compte pas { $j }
}
fact-is-in = { $truth ->
    [true] { $subject } est dans { $whole }
   *[false] { $subject } n'est pas dans { $whole }
}
fact-is-inside = { $truth ->
    [true] { $subject } est dedans
   *[false] { $subject } n'est pas dedans
}
fact-is-asking = { $truth ->
    [true] { $subject } attend d'entrer
   *[false] { $subject } n'attend pas d'entrer
}
fact-has-committed = { $truth ->
    [true] { $subject } a validé
   *[false] { $subject } n'a pas validé
}
fact-has-aborted = { $truth ->
    [true] { $subject } a annulé
   *[false] { $subject } n'a pas annulé
}
fact-votes-yes = { $truth ->
    [true] { $subject } vote oui
   *[false] { $subject } vote non
}
fact-is-initiator = { $truth ->
    [true] { $subject } est initiateur
   *[false] { $subject } n'est pas initiateur
}
fact-is-leader = { $truth ->
    [true] { $subject } a été proclamé élu
   *[false] { $subject } n'a pas été proclamé élu
}
fact-is-root = { $truth ->
    [true] { $subject } est la racine
   *[false] { $subject } n'est pas la racine
}
fact-is-process = { $truth ->
    [true] { $subject } est le processus { $number }
   *[false] { $subject } n'est pas le processus { $number }
}
fact-was-sent = { $truth ->
    [true] un message { $subject } a été envoyé à { $p }
   *[false] aucun message { $subject } n'a été envoyé à { $p }
}
fact-is-on-its-way = { $truth ->
    [true] un message { $subject } est en transit vers { $p }
   *[false] aucun message { $subject } n'est en transit vers { $p }
}
fact-compared-with = ce à quoi { $name } a été comparé
fact-message-from = { $name } venant de { $sender }
fact-message-with = { $name } portant { $field }
