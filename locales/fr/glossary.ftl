### What an editor says of a word.

## Declarations, statements and expressions

meaning-algorithm = l'en-tête, avec le nom de l'algorithme
meaning-solves = nomme le problème, qui apporte les entrées, les annonces et les propriétés
meaning-problem = l'en-tête d'un problème de votre cru, avec son nom
meaning-object = l'en-tête d'un objet séquentiel, dont les opérations doivent être linéarisables
meaning-input = ce que l'application peut donner à un processus, et l'effet que cela a sur son statut
meaning-owed-input = une entrée qu'une exécution équitable doit donner dès que sa condition est vraie
meaning-announcement = ce qu'un processus peut dire au problème, et l'effet que cela a sur son statut
meaning-operation = ce qu'un processus peut demander à un objet, et ce que l'objet fait et renvoie alors
meaning-uses = place un autre algorithme sous celui-ci, comme couche
meaning-as = donne son nom à une couche
meaning-role = du code et des variables propres à un certain nombre de processus ; son nom désigne leur ensemble
meaning-record = déclare un n-uplet dont les champs sont nommés
meaning-shared = une variable du système entier, dans un problème ou comme fantôme
meaning-may = une action que l'équité n'impose pas
meaning-assumes = ce que l'algorithme exige du réseau, des canaux et des fautes
meaning-tolerates = les fautes qu'une vérification doit essayer
meaning-waives = une propriété de vivacité dont il suffit qu'elle soit possible
meaning-enum = déclare des symboles, ordonnés comme ils sont écrits
meaning-message = déclare un type de message, avec ses champs
meaning-const = une valeur qui est la même pour tous les processus
meaning-var = une variable de chaque processus
meaning-stable = une variable qui survit à une panne
meaning-ghost = une variable qui ne sert qu'aux propriétés
meaning-show = les variables que la page montre en premier ; la première est écrite à côté de chaque processus
meaning-function = une expression ou un bloc qui porte un nom ; une fonction voit les variables, et ne modifie rien
meaning-procedure = des instructions qui portent un nom
meaning-invariant = doit être vrai entre deux pas
meaning-finally = doit être vrai quand plus rien ne peut se produire
meaning-eventually = doit devenir vrai et le rester, dans toute exécution équitable
meaning-whenever = tout état qui satisfait la première condition doit être suivi d'un état qui satisfait la seconde
meaning-leads-to = sépare les deux conditions d'un `chaque fois que`
meaning-reachable = doit être vrai dans au moins un état d'une exécution
meaning-on = un gestionnaire, qui s'exécute en un seul pas atomique
meaning-from = nomme l'émetteur
meaning-when = une garde : tant qu'elle est fausse, l'action attend, ou le message reste dans son canal
meaning-after = le message est mis de côté jusqu'à ce que la condition soit vraie, et les suivants passent
meaning-let = crée une variable locale, qui dure jusqu'à la fin de son bloc
meaning-if = exécute son bloc si la condition est vraie
meaning-elif = une autre condition, essayée si les précédentes sont fausses
meaning-else = ce qui est fait si toutes les conditions précédentes sont fausses
meaning-for = parcourt les éléments d'une collection, dans l'ordre
meaning-while = répète son bloc tant que la condition est vraie
meaning-break = sort de la boucle
meaning-send = envoie à un voisin, à soi-même, ou à chaque élément d'un ensemble
meaning-to = nomme le destinataire, ou un ensemble de destinataires
meaning-choose = crée une variable locale qui vaut un élément quelconque : une exécution en tire un, une vérification les essaie tous
meaning-toss = crée une variable locale qui vaut un élément tiré au hasard ; les valeurs d'un dictionnaire sont des poids
meaning-chance = donne la plus petite et la plus grande probabilité d'atteindre un état
meaning-upon = une règle de quorum, qui se déclenche une fois, quand assez d'émetteurs s'accordent sur les champs nommés
meaning-next-round = après `attendre`, suspend le gestionnaire jusqu'au début de la ronde suivante
meaning-await = suspend le gestionnaire jusqu'à ce que la condition soit vraie ; les autres s'exécutent entre-temps
meaning-announce = informe le problème, qui juge les annonces et ne lit jamais de variable
meaning-assert = provoque une violation si la condition est fausse
meaning-set = arme une minuterie
meaning-cancel = arrête une minuterie
meaning-return = sort de la procédure ou du gestionnaire, ou donne la valeur d'une fonction ou d'une opération
meaning-skip = ne fait rien
meaning-and = les deux sont vraies ; la seconde n'est pas évaluée si la première est fausse
meaning-or = l'une au moins est vraie ; la seconde n'est pas évaluée si la première l'est
meaning-not = la négation d'une condition
meaning-in = l'appartenance à un ensemble, à une liste ou aux clés d'un dictionnaire
meaning-mod = le reste d'une division arrondie par défaut
meaning-truth-value = une valeur de vérité
meaning-none = l'absence de valeur
meaning-infinity = plus grand que tout entier

## Built-in values and functions

meaning-me = le numéro de ce processus, à partir de 1
meaning-n = le nombre de processus
meaning-processes = l'ensemble 1..n
meaning-id = l'identifiant de ce processus, pour les élections
meaning-initiator = vrai si ce processus en est un
meaning-neighbours = l'ensemble des processus auxquels celui-ci est relié
meaning-successor = le processus suivant sur un anneau
meaning-predecessor = le processus précédent sur un anneau
meaning-proposal = la valeur que ce processus propose, dans un consensus
meaning-vote = vrai si ce processus vote pour la validation
meaning-suspected = l'ensemble des processus que le détecteur de pannes soupçonne
meaning-losses = le nombre maximal de messages qui peuvent être perdus
meaning-crashed = dans une propriété, l'ensemble des processus en panne
meaning-liars = dans une propriété, l'ensemble des processus byzantins
meaning-round = le numéro de la ronde, à partir de 1 ; après `sur`, le gestionnaire de chaque ronde
meaning-in-transit = dans une propriété, la liste des messages d'un type qui sont en transit
meaning-weight = le poids du lien vers un voisin
meaning-size = le nombre d'éléments d'une collection
meaning-min = le plus petit de ses arguments, ou des éléments d'une collection
meaning-max = le plus grand de ses arguments, ou des éléments d'une collection
meaning-sum = la somme des éléments d'une collection
meaning-all = vrai si tous les éléments sont vrais
meaning-any = vrai si au moins un élément est vrai
meaning-abs = la valeur absolue
meaning-head = le premier élément d'une liste ou d'un ensemble
meaning-tail = une liste ou un ensemble sans son premier élément
meaning-last = le dernier élément d'une liste ou d'un ensemble
meaning-sorted = la liste des éléments d'une collection, dans l'ordre croissant

## Events

meaning-start = une fois chez chaque initiateur, avant toute autre chose
meaning-timer = la minuterie du processus, qui dans une vérification peut expirer à tout moment
meaning-recover = après un redémarrage, à la place du démarrage
meaning-suspect = le détecteur de pannes se met à soupçonner un processus
meaning-trust = le détecteur de pannes cesse de soupçonner un processus

## Assumptions

meaning-complete = deux processus quelconques sont voisins
meaning-ring = le réseau est un anneau
meaning-tree = le réseau est un arbre ; dans une expression, un arbre en largeur qui est donné
meaning-fifo = chaque canal livre les messages dans l'ordre d'envoi
meaning-registers = un canal ne garde que son dernier message, qu'une lecture ne consomme pas
meaning-all-initiate = tous les processus sont initiateurs
meaning-perfect-detector = toute panne est détectée, et rien d'autre ne l'est
meaning-eventual-detector = toute panne est détectée, après quelques soupçons à tort
meaning-path = le réseau est un chemin
meaning-binary = les propositions sont 0 et 1
meaning-anonymous = un processus ne connaît ni son numéro ni son identifiant
meaning-synchronous = les processus avancent par rondes ou, en état partagé, agissent tous ensemble
meaning-shared-state = il n'y a pas de messages ; un processus lit les variables de ses voisins
meaning-central-daemon = en état partagé, un seul processus agit à la fois
meaning-fair-daemon = en état partagé, un processus qui reste activable finit par agir
meaning-patient-timers = une minuterie n'expire que si aucun autre pas n'est dû

## Other words

meaning-any-input = une entrée, que donne l'application
meaning-any-announcement = une annonce, que juge le problème
meaning-any-problem = un problème, dont une vérification juge les propriétés
meaning-board-word = un mot de la notation du tableau, qui délimite un bloc ou une partie de ligne
hover-entry = { $subject } : { $description }

## The language server

lsp-no-request = ceci n'est ni une requête ni une notification
lsp-not-initialized = `initialize` doit venir en premier
lsp-shut-down = le serveur est arrêté
lsp-initialized-twice = `initialize` ne vient qu'une fois
lsp-bad-parameters = il faut un `textDocument` avec son `uri`, et une `position`
lsp-broke-off = l'éditeur a rompu l'échange : { $cause }
lsp-broke-off-help = cette commande est faite pour être lancée par un éditeur
lsp-never-initialized = il n'a jamais envoyé `initialize`
lsp-no-header = `{ $line }` n'est pas un en-tête
lsp-no-length = un message n'a pas de Content-Length
lsp-too-short = un message est plus court que son Content-Length
