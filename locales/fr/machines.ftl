### Runs on real machines.

## Members' files

cluster-file-exists = le fichier existe, et de nouvelles clés couperaient son membre des autres
cluster-file-exists-help = prenez un autre dossier, ou supprimez tous les anciens fichiers
cluster-file-private = Privé : quiconque lit ce fichier peut se faire passer pour ce membre.
cluster-file-malformed = ligne { $line } : { $cause }
cluster-file-malformed-help = ce devrait être le fichier d'un membre, tel que l'écrit `jeton cluster init`
cluster-unknown-member = membre `{ $name }` inconnu
cluster-bad-name = un nom a au plus 64 lettres, chiffres, `-`, `_` et `.`, et commence par une lettre ou un chiffre
cluster-too-large = une grappe a au plus { $limit } membres
cluster-shared-name = deux membres s'appellent `{ $name }`
cluster-shared-address = deux membres ont l'adresse { $address }
cluster-files-written = Chaque fichier contient une clé privée : copiez-le sur la machine de son membre, et nulle part ailleurs.
cluster-no-file = aucun fichier de membre n'est indiqué
cluster-no-file-help = donnez --config FICHIER, ou définissez JETON_CONFIG

## Keys

tls-cannot-make-keys = impossible de créer les clés : { $cause }
tls-other-certificate = le certificat n'est pas celui du membre numéro { $number }
tls-unusable-keys = les clés du membre sont inutilisables : { $cause }
tls-unusable-keys-help = recopiez le fichier de ce membre, tel que l'a écrit `jeton cluster init`
tls-invalid-pem = `tls.{ $field }` n'est pas du PEM valide

## Why another member is refused, or cannot be reached

peer-other-member = c'est un autre membre de cette grappe
peer-other-cluster = il appartient à une autre grappe
peer-stranger = c'est un inconnu, sans certificat
peer-without-tls = il ne parle pas TLS
peer-tls-failed = TLS a échoué : { $cause }
peer-silent = il ne répond pas
peer-other-protocol = il parle la version { $theirs } du protocole, et non la version { $ours }
peer-other-members = son fichier compte { NUMBER($n) } { NUMBER($n) ->
    [one] membre
   *[other] membres
}, et non { $ours }
peer-impostor = ce n'est pas le membre qu'il prétend être
peer-other-algorithm = il exécute { $theirs }, et non { $ours }
peer-other-terms = il exécute { $name } avec un autre listing, un autre réseau, d'autres options ou une autre version de Jeton
peer-refused = connexion de { $address } refusée : { $cause }

## Links

member-cannot-listen = impossible d'écouter sur { $address } : { $cause }
member-cannot-listen-help = est-ce bien la machine de ce membre, et n'y tourne-t-il pas déjà ? `listen`, dans son fichier, indique une autre adresse
frame-malformed = une trame est mal formée
frame-too-large = une trame de { $length } octets dépasse la limite de { $limit }
open-files-too-few = { $user } a besoin de { $needed } fichiers ouverts, et la limite est de { $limit }
open-files-too-few-help = relevez la limite stricte, qu'affiche `ulimit -Hn`, ou prenez moins de processus
link-silent = rien n'est arrivé pendant { $seconds } secondes
link-closed = s'est fermée
link-broke = s'est rompue ({ $cause })
link-to-referee-lost = { $name } est mort ou isolé : la connexion avec lui { $ended }
link-to-neighbour-lost = le processus { $process } est mort ou isolé : sa connexion avec { $me } { $ended }
link-unreachable = le processus { $process } est mort ou isolé : { $me } n'arrive pas à le joindre à l'adresse { $address } : { $cause }
link-to-member-lost = le processus { $process } est mort ou isolé : sa connexion { $ended }

## The start of a run

referee-waited-too-long = on a atteint { $limit } en attendant { $members }
referee-waiting = on attend { $members }
member-cannot-start = impossible de démarrer : { $cause }
member-waiting = on attend { $name } à l'adresse { $address } : { $cause }
member-waited-too-long = on a atteint { $limit } en attendant { $name } à l'adresse { $address } : { $cause }
member-cannot-join = impossible de rejoindre { $name } à l'adresse { $address } : { $cause }
tcp-child-only = seul `run --over tcp` lance cette commande
tcp-run-too-large = une exécution sur TCP est limitée à { NUMBER($processes) } processus et { NUMBER($links) } liens
tcp-run-of = une exécution de { n-processes } sur TCP
tcp-cannot-spawn = impossible de lancer un processus : { $cause }
tcp-child-dead = le processus { $process } est mort : il s'est terminé avec { $status }
tcp-children-late = les processus n'ont pas tous démarré au bout de { $time }
tcp-child-without-network = aucun réseau n'a été donné
mpi-lacking = ce Jeton a été compilé sans MPI
mpi-lacking-help = réinstallez-le avec `--features mpi`
mpi-on-rank = sur le rang { $rank } : { $error }
node-other-size = le réseau a { n-processes }, et la grappe { NUMBER($members) } { NUMBER($members) ->
    [one] membre
   *[other] membres
}
node-this-member = ce membre

## The end of a run

node-run-over = l'exécution est terminée, et le premier membre en a le rapport : { $verdict }
node-run-over-at-limit = { node-run-over }, après avoir atteint { $limit }
node-silent-at-end = { $name } n'a pas répondu à la fin, et est peut-être mort ou isolé
node-no-word = on a atteint { $limit } sans nouvelles du membre { $first }, qui est peut-être mort ou isolé
node-at-limit = ce membre a atteint { $limit }
referee-backlog = un processus a pris des millions de pas de retard dans ses comptes rendus
referee-impossible-step = le processus { $process } a fait ce qu'il ne peut pas faire dans le simulateur, ou bien un message qui lui était destiné a été perdu, dupliqué ou déséquencé

## What a process did wrong. The others follow its name, as `$did`

node-failed = le processus { $process } { $did }
node-full-inbox = a plus de { $limit } Mio de messages en attente
node-large-message = a envoyé un message de { NUMBER($bytes) } octets, au-delà de la limite de { $limit } Mio
node-unserialisable = a envoyé un message impossible à sérialiser : { $cause }
node-unreadable = ne peut pas lire un message du processus { $sender } : { $cause }
node-unreadable-type = son type demande un format qui nomme les champs ; retirez `tag`, `untagged` ou `flatten` de ses attributs serde
