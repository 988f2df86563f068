### What `jeton list` and `jeton show` say of each entry of the catalogue, and how a listing is matched with it.

## The comments above a listing

entry-assumes = Assumes: { $assumed }.
entry-assumes-nothing = Assumes: any connected network, and channels in any order.
entry-cost = Messages: { $cost }.

## The idea of each algorithm

idea-flooding = Forward the first copy to all neighbours but its sender.
idea-tree-broadcast = Forward down a given tree.
idea-tree-broadcast-ack = Forward down a given tree; acknowledge when all children have.
idea-ring-broadcast = One lap of a ring; done when the message comes home.
idea-retransmitting-broadcast = Flood, acknowledge every copy, and send again when a timer finds an answer missing.
idea-convergecast = Ask down a given tree; each answer carries its subtree's sum.
idea-echo = Explore all neighbours at once; the first explorer to arrive is the parent.
idea-tarry = One token crosses each link once each way, and goes back to the parent last.
idea-dfs-tree = One token explores depth-first; a visited process warns its neighbours.
idea-bfs-waves = The root sends wave after wave, and each adds one level to the tree.
idea-bellman-ford = On a shorter distance, take its sender as parent and tell the other neighbours.
idea-ghs = Each fragment finds its lightest link out, and merges across it or is absorbed.
idea-central-mutex = Process 1 keeps a queue: request, grant, return.
idea-lamport-mutex = Keep the latest word from each process; the oldest entry goes first.
idea-ricart-agrawala = Ask everyone for permission; the older request goes first.
idea-carvalho-roucairol = Keep the permissions you get; ask only for those you gave away.
idea-suzuki-kasami = Broadcast a numbered request; the holder scans in a circle for the next, as Ricart and Agrawala's token does.
idea-maekawa = Win the single vote of each member of a quorum; any two quorums share a member.
idea-token-ring-mutex = One token circles the ring for ever; whoever wants to enter holds it back.
idea-raymond = Every link of a tree points at the token; requests follow, and the token turns them.
idea-naimi-trehel = A request chases the last to have asked, and queues behind it for the token.
idea-le-lann = Every id goes all the way round; each initiator then knows the largest.
idea-chang-roberts = Each id travels until it meets a larger one; only the largest comes home.
idea-franklin = In rounds, an active process stays so only if it beats the nearest on both sides.
idea-hirschberg-sinclair = Probe both ways, twice as far each time; a larger id swallows the probe.
idea-echo-extinction = Each initiator starts a wave; larger waves put out smaller ones, and one comes back.
idea-chandy-lamport = Record at the first marker and send markers; record each channel up to its marker.
idea-lai-yang = What is sent after the record is red; record before delivering anything red.
idea-dijkstra-scholten = Acknowledge every message, but the one that woke you only when idle and owed nothing.
idea-safra = A token sums messages sent less received; a lap with no receipt and sum 0 decides.
idea-dijkstra-ring = Copy your predecessor's state; process 1 instead counts on when the two are equal.
idea-stabilising-bfs = Stay one further from the root than your parent, and take any neighbour that is nearer.
idea-suzuki-kasami-queue = Suzuki and Kasami (1985): ask all; the token carries the queue of those that wait.
idea-eager-broadcast = Hadzilacos and Toueg (1994): relay each message to all on first receipt.
idea-lazy-broadcast = Cachin, Guerraoui and Rodrigues (2011): relay only what came from a process that has crashed.
idea-majority-broadcast = Cachin, Guerraoui and Rodrigues (2011): relay to all, and deliver once a majority has.
idea-causal-broadcast = Birman, Schiper and Stephenson (1991), with relays: a vector says what must be delivered first.
idea-sequencer-broadcast = Kaashoek and others (1989): one process numbers every message.
idea-skeen-broadcast = Skeen, in Birman and Joseph (1987): each offers a stamp, and the highest orders the message.
idea-flooding-consensus = Cachin, Guerraoui and Rodrigues (2011): flood the values until a round shows no new crash.
idea-chandra-toueg = Chandra and Toueg (1996): coordinators take turns to have a majority adopt a value.
idea-paxos = Lamport (1998): a majority promises a ballot, then accepts the latest value that any of it has seen.
idea-raft-election = Ongaro and Ousterhout (2014): one vote each in a term, and a majority makes its leader.
idea-raft = Ongaro and Ousterhout (2014): a leader with a log as recent as a majority's copies it to the others.
idea-two-phase-commit = Gray (1978): collect the votes, then tell the decision.
idea-three-phase-commit = Skeen (1981): all learn that all voted yes before any commits, so a survivor can finish.
idea-abd = Attiya, Bar-Noy and Dolev (1995), with many writers: ask a majority, then store at a majority.
idea-bully = Garcia-Molina (1982): challenge all higher processes, and win if none answers.
idea-synchronous-bfs = Flood in rounds; the first sender is the parent.
idea-floodset = Lynch (1996): tell everyone all known values for F + 1 rounds, then decide the least.
idea-cole-vishkin = Cole and Vishkin (1986): name a bit that differs from the predecessor's, until few colours are left.
idea-alpha-synchroniser = Awerbuch (1985): begin the next pulse once every neighbour says that its messages have arrived.
idea-dijkstra = Dijkstra (1974): copy your predecessor's state; process 1 instead counts on when the two are equal.
idea-stabilising-colouring = If a neighbour has your colour, take the least colour that none has.
idea-stabilising-mis = Ikeda, Kamei and Kakugawa (2002): join if no neighbour is in the set, and leave if a lower one is.
idea-herman = Herman (1990): each token stays or moves on a coin, and two that meet vanish.
idea-itai-rodeh = Itai and Rodeh (1990): all draw a number, and the largest that only one has drawn wins.
idea-luby = Luby (1986): all draw a priority, and whoever beats all its neighbours joins the set.
idea-ben-or = Ben-Or (1983): propose a value that a majority reports, and toss a coin if none is proposed.
idea-bracha = Bracha (1987): echo the sender's value, get ready on a quorum of echoes, and deliver when enough are ready.
idea-phase-king = Berman and Garay (1989): take the majority if it is overwhelming, and otherwise obey the phase's king.
idea-eig = Pease, Shostak and Lamport (1980): relay who said what, then take majorities from the leaves of that tree up.
idea-tendermint = Buchman (2016): two votes in each round, and whoever precommits a block stays locked on it.

## The idea of each problem or object. The English is also the first line of its file.

idea-kv = A key-value store. Every key holds none at first.
idea-cas-register = A register with compare-and-set. It holds none at first.
idea-queue = A first-in, first-out queue. Taking from an empty one gives none.
idea-colouring = Neighbours get different colours, of which there is at most one more than the largest degree.
idea-independent-set = Each process says whether it is in a set. No two members are neighbours, and no process could be added.
idea-anonymous-election = One process is elected, and every other knows that it is not. None needs an id.
idea-synchroniser = Processes go through pulses, and each begins one only when it has all that was sent to it in the last.
idea-byzantine-broadcast = The sender broadcasts 0 or 1. Even if it lies, the others all deliver the same value, or none delivers.
idea-validated-consensus = The processes decide one valid value, such as the next block of a chain. A liar may have proposed it.

## Remarks on costs

cost-remark-bounds = bounds
cost-remark-upper-from-paper = bounds; the upper one is the paper's
cost-remark-best-and-worst = best and worst case
cost-remark-maekawa = bounds for grid quorums; the paper's 3√n to 5√n is for those of a projective plane
cost-remark-naimi-trehel = best and worst case; the paper's O(log n) is an average
cost-remark-chang-roberts = best and worst case; the average is n·H(n) + n
cost-remark-hirschberg-sinclair = bounds, with n for announcing the leader; the paper gives only the upper one
cost-remark-two-ballots = bounds, for two ballots
cost-remark-two-terms = bounds, for two terms
cost-remark-all-start = when all start at once
cost-remark-one-crash = for one crash
cost-remark-two-pulses = best and worst case, for two pulses
cost-remark-two-rounds = for two rounds
cost-remark-liar-or-not = for no liar, and for one
cost-remark-grid = a quorum is a row and a column of a grid

## A listing's settings and its model

setting-without-value = --set: `{ $setting }` gives no value
built-on-layers = it is built on { $layers }
role-lacks-handler = the role `{ $role }` gets the input `{ $input }`, and has no handler for it
role-lacks-handler-help = handle it there, as the model does
roles-unlike-model = the roles of this listing are { $roles }
roles-unlike-model-help = write those of the model, in its order: { $roles }
model-without-roles-help = the model has none: let every process run the same code

## Where a listing's problem and layers are found

file-hidden-by-catalogue = the catalogue has the name of { $path }, so that file is not read; rename it to use it
link-out-of-folder = { $path } is a link that leads out of its folder
link-out-of-folder-help = put a copy of the file there
model-as-layer = `{ $name }` is the model, so it cannot be a layer
model-as-layer-help = write the algorithm yourself
