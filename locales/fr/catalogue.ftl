### What `jeton list` and `jeton show` say of each entry of the catalogue, and how a listing is matched with it.

## The comments above a listing

entry-assumes = Hypothèses : { $assumed }.
entry-assumes-nothing = Hypothèses : un réseau connexe quelconque, et des canaux FIFO ou non.
entry-cost = Messages : { $cost }.

## The idea of each algorithm

idea-flooding = Relayer la première copie à tous les voisins, sauf à son émetteur.
idea-tree-broadcast = Relayer en descendant un arbre donné.
idea-tree-broadcast-ack = Relayer en descendant un arbre donné ; acquitter quand tous les fils l'ont fait.
idea-ring-broadcast = Un tour d'anneau ; c'est terminé quand le message revient à son point de départ.
idea-retransmitting-broadcast = Inonder, acquitter chaque copie, et renvoyer quand une minuterie constate qu'une réponse manque.
idea-convergecast = Interroger en descendant un arbre donné ; chaque réponse porte la somme de son sous-arbre.
idea-echo = Explorer tous les voisins à la fois ; le premier explorateur arrivé désigne le père.
idea-tarry = Un jeton traverse chaque lien une fois dans chaque sens, et retourne au père en dernier.
idea-dfs-tree = Un jeton explore en profondeur ; un processus visité prévient ses voisins.
idea-bfs-waves = La racine lance vague après vague, et chacune ajoute un niveau à l'arbre.
idea-bellman-ford = Sur une distance plus courte, prendre son émetteur pour père et prévenir les autres voisins.
idea-ghs = Chaque fragment cherche son lien sortant le plus léger, et par ce lien fusionne ou est absorbé.
idea-central-mutex = Le processus 1 tient une file : requête, autorisation, restitution.
idea-lamport-mutex = Garder le dernier message de chaque processus ; la plus ancienne estampille passe d'abord.
idea-ricart-agrawala = Demander la permission à tous ; la requête la plus ancienne passe d'abord.
idea-carvalho-roucairol = Garder les permissions reçues ; ne redemander que celles que l'on a cédées.
idea-suzuki-kasami = Diffuser une requête numérotée ; le détenteur cherche circulairement le suivant, comme avec le jeton de Ricart et Agrawala.
idea-maekawa = Obtenir l'unique vote de chaque membre d'un quorum ; deux quorums ont toujours un membre commun.
idea-token-ring-mutex = Un jeton circule sans fin sur l'anneau ; qui veut entrer le retient.
idea-raymond = Chaque lien d'un arbre pointe vers le jeton ; les requêtes suivent ces liens, et le jeton les retourne.
idea-naimi-trehel = Une requête poursuit le dernier demandeur, et prend la file derrière lui pour le jeton.
idea-le-lann = Chaque identifiant fait tout le tour ; chaque initiateur connaît alors le plus grand.
idea-chang-roberts = Chaque identifiant voyage jusqu'à en rencontrer un plus grand ; seul le plus grand revient.
idea-franklin = À chaque ronde, un processus actif ne le reste que s'il bat l'actif le plus proche de chaque côté.
idea-hirschberg-sinclair = Sonder des deux côtés, deux fois plus loin à chaque fois ; un identifiant plus grand absorbe la sonde.
idea-echo-extinction = Chaque initiateur lance une vague ; les plus grandes éteignent les plus petites, et une seule revient.
idea-chandy-lamport = Enregistrer son état au premier marqueur et envoyer des marqueurs ; enregistrer chaque canal jusqu'à son marqueur.
idea-lai-yang = Ce qui est envoyé après l'enregistrement est rouge ; enregistrer son état avant de livrer du rouge.
idea-dijkstra-scholten = Acquitter chaque message, mais celui du réveil seulement une fois au repos et sans acquittement attendu.
idea-safra = Un jeton totalise les messages envoyés moins les reçus ; un tour sans réception et de somme 0 conclut.
idea-dijkstra-ring = Copier l'état de son prédécesseur ; le processus 1, lui, incrémente le sien quand les deux sont égaux.
idea-stabilising-bfs = Rester un cran plus loin de la racine que son père, et adopter tout voisin qui en est plus proche.
idea-suzuki-kasami-queue = Suzuki et Kasami (1985) : demander à tous ; le jeton porte la file de ceux qui attendent.
idea-eager-broadcast = Hadzilacos et Toueg (1994) : relayer chaque message à tous dès sa première réception.
idea-lazy-broadcast = Cachin, Guerraoui et Rodrigues (2011) : ne relayer que ce qui vient d'un processus tombé en panne.
idea-majority-broadcast = Cachin, Guerraoui et Rodrigues (2011) : relayer à tous, et livrer dès qu'une majorité a relayé.
idea-causal-broadcast = Birman, Schiper et Stephenson (1991), avec relais : un vecteur dit ce qui doit être livré d'abord.
idea-sequencer-broadcast = Kaashoek et al. (1989) : un seul processus numérote tous les messages.
idea-skeen-broadcast = Skeen, dans Birman et Joseph (1987) : chacun propose une estampille, et la plus grande ordonne le message.
idea-flooding-consensus = Cachin, Guerraoui et Rodrigues (2011) : diffuser les valeurs jusqu'à une ronde sans nouvelle panne.
idea-chandra-toueg = Chandra et Toueg (1996) : des coordinateurs tentent tour à tour de faire adopter une valeur par une majorité.
idea-paxos = Lamport (1998) : une majorité s'engage sur un scrutin, puis accepte la valeur la plus récente qu'un de ses membres ait vue.
idea-raft-election = Ongaro et Ousterhout (2014) : une voix chacun par mandat, et une majorité fait l'élu.
idea-raft = Ongaro et Ousterhout (2014) : un élu dont le journal est aussi récent que ceux d'une majorité le recopie chez les autres.
idea-two-phase-commit = Gray (1978) : recueillir les votes, puis annoncer la décision.
idea-three-phase-commit = Skeen (1981) : tous apprennent que tous ont voté oui avant toute validation, si bien qu'un survivant peut conclure.
idea-abd = Attiya, Bar-Noy et Dolev (1995), à plusieurs écrivains : interroger une majorité, puis écrire chez une majorité.
idea-bully = Garcia-Molina (1982) : défier tous les processus de rang supérieur, et gagner si aucun ne répond.
idea-synchronous-bfs = Inonder par rondes ; le premier émetteur est le père.
idea-floodset = Lynch (1996) : dire à tous les valeurs connues pendant F + 1 rondes, puis décider la plus petite.
idea-cole-vishkin = Cole et Vishkin (1986) : désigner un bit qui diffère de celui du prédécesseur, jusqu'à ce qu'il reste peu de couleurs.
idea-alpha-synchroniser = Awerbuch (1985) : commencer la pulsation suivante dès que chaque voisin dit que ses messages sont arrivés.
idea-dijkstra = Dijkstra (1974) : copier l'état de son prédécesseur ; le processus 1, lui, incrémente le sien quand les deux sont égaux.
idea-stabilising-colouring = Si un voisin a la même couleur, prendre la plus petite qu'aucun voisin ne porte.
idea-stabilising-mis = Ikeda, Kamei et Kakugawa (2002) : entrer dans l'ensemble si aucun voisin n'y est, et en sortir si un voisin plus petit y est.
idea-herman = Herman (1990) : chaque jeton reste ou avance à pile ou face, et deux jetons qui se rencontrent disparaissent.
idea-itai-rodeh = Itai et Rodeh (1990) : tous tirent un nombre, et le plus grand qu'un seul ait tiré l'emporte.
idea-luby = Luby (1986) : tous tirent une priorité, et qui bat tous ses voisins entre dans l'ensemble.
idea-ben-or = Ben-Or (1983) : proposer une valeur rapportée par une majorité, et tirer à pile ou face si aucune n'est proposée.
idea-bracha = Bracha (1987) : faire écho à la valeur de l'émetteur, se dire prêt sur un quorum d'échos, et livrer quand assez sont prêts.
idea-phase-king = Berman et Garay (1989) : suivre la majorité si elle est écrasante, et sinon obéir au roi de la phase.
idea-eig = Pease, Shostak et Lamport (1980) : relayer qui a dit quoi, puis prendre les majorités en remontant cet arbre depuis les feuilles.
idea-tendermint = Buchman (2016) : deux votes par ronde, et qui prévalide un bloc reste verrouillé dessus.

## The idea of each problem or object. The English is also the first line of its file.

idea-kv = Un magasin clé-valeur. Au départ, chaque clé vaut aucun.
idea-cas-register = Un registre avec compare-and-set. Au départ, il vaut aucun.
idea-queue = Une file premier entré, premier sorti. Retirer d'une file vide donne aucun.
idea-colouring = Des voisins reçoivent des couleurs différentes, en nombre au plus égal au degré maximal plus un.
idea-independent-set = Chaque processus dit s'il est dans un ensemble. Deux membres ne sont jamais voisins, et on ne peut ajouter aucun processus.
idea-anonymous-election = Un processus est élu, et tout autre sait qu'il ne l'est pas. Aucun n'a besoin d'identifiant.
idea-synchroniser = Les processus avancent par pulsations, et chacun n'en commence une qu'après avoir reçu tout ce qui lui a été envoyé à la précédente.
idea-byzantine-broadcast = L'émetteur diffuse 0 ou 1. Même s'il ment, les autres livrent tous la même valeur, ou aucun ne livre.
idea-validated-consensus = Les processus décident une même valeur valide, comme le prochain bloc d'une chaîne. Un menteur peut l'avoir proposée.

## Remarks on costs

cost-remark-bounds = bornes
cost-remark-upper-from-paper = bornes ; la borne supérieure est celle de l'article
cost-remark-best-and-worst = meilleur et pire cas
cost-remark-maekawa = bornes pour des quorums en grille ; celles de l'article, de 3√n à 5√n, valent pour un plan projectif
cost-remark-naimi-trehel = meilleur et pire cas ; le O(log n) de l'article est une moyenne
cost-remark-chang-roberts = meilleur et pire cas ; la moyenne est n·H(n) + n
cost-remark-hirschberg-sinclair = bornes, dont n pour annoncer l'élu ; l'article ne donne que la borne supérieure
cost-remark-two-ballots = bornes, pour deux scrutins
cost-remark-two-terms = bornes, pour deux mandats
cost-remark-all-start = quand tous démarrent ensemble
cost-remark-one-crash = pour une panne
cost-remark-two-pulses = meilleur et pire cas, pour deux pulsations
cost-remark-two-rounds = pour deux rondes
cost-remark-liar-or-not = sans menteur, et avec un
cost-remark-grid = un quorum est une ligne et une colonne d'une grille

## A listing's settings and its model

setting-without-value = --set: `{ $setting }` ne donne aucune valeur
built-on-layers = l'algorithme repose sur { $layers }
role-lacks-handler = le rôle `{ $role }` reçoit l'entrée `{ $input }`, et n'a pas de gestionnaire pour elle
role-lacks-handler-help = traitez-la dans ce rôle, comme le fait le modèle
roles-unlike-model = les rôles de ce listing sont { $roles }
roles-unlike-model-help = écrivez ceux du modèle, dans le même ordre : { $roles }
model-without-roles-help = le modèle n'en a pas : faites exécuter le même code à tous les processus

## Where a listing's problem and layers are found

file-hidden-by-catalogue = le fichier { $path } porte un nom du catalogue, et n'est donc pas lu ; renommez-le pour l'utiliser
link-out-of-folder = { $path } est un lien qui mène hors de son dossier
link-out-of-folder-help = mettez à sa place une copie du fichier
model-as-layer = `{ $name }` est le modèle, et ne peut donc pas servir de couche
model-as-layer-help = écrivez l'algorithme vous-même
