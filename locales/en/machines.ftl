### Runs on real machines.

## Members' files

cluster-file-exists = the file exists, and new keys would cut its member off
cluster-file-exists-help = use another folder, or remove all the old files
cluster-file-private = Private: whoever reads this file can act as this member.
cluster-file-malformed = line { $line }: { $cause }
cluster-file-malformed-help = this should be a member's file, as `jeton cluster init` writes it
cluster-unknown-member = unknown member `{ $name }`
cluster-bad-name = a name is up to 64 letters, digits, `-`, `_` and `.`, and begins with a letter or digit
cluster-too-large = a cluster has at most { $limit } members
cluster-shared-name = two members are called `{ $name }`
cluster-shared-address = two members have the address { $address }
cluster-files-written = Each file holds a private key: copy it to its own member's host, and nowhere else.
cluster-no-file = no member's file is named
cluster-no-file-help = give --config FILE, or set JETON_CONFIG

## Keys

tls-cannot-make-keys = cannot make keys: { $cause }
tls-other-certificate = the certificate is not that of member number { $number }
tls-unusable-keys = the member's keys cannot be used: { $cause }
tls-unusable-keys-help = copy this member's file again, as `jeton cluster init` wrote it
tls-invalid-pem = `tls.{ $field }` is not valid PEM

## Why another member is refused, or cannot be reached

peer-other-member = it is another member of this cluster
peer-other-cluster = it belongs to another cluster
peer-stranger = it is a stranger, with no certificate
peer-without-tls = it does not speak TLS
peer-tls-failed = TLS failed: { $cause }
peer-silent = it does not answer
peer-other-protocol = it speaks version { $theirs } of the protocol, not { $ours }
peer-other-members = its file lists { NUMBER($n) } { NUMBER($n) ->
    [one] member
   *[other] members
}, not { $ours }
peer-impostor = it is not the member that it claims to be
peer-other-algorithm = it runs { $theirs }, not { $ours }
peer-other-terms = it runs { $name } with another listing, network or options, or another version of Jeton
peer-refused = refused { $address }: { $cause }

## Links

member-cannot-listen = cannot listen on { $address }: { $cause }
member-cannot-listen-help = is this the member's host, and its only process? `listen` in its file names another address
frame-malformed = a frame is malformed
frame-too-large = a frame of { $length } bytes is past the limit of { $limit }
open-files-too-few = { $user } needs { $needed } open files, and the limit is { $limit }
open-files-too-few-help = raise the hard limit, which `ulimit -Hn` shows, or use fewer processes
link-silent = nothing came for { $seconds } seconds
link-closed = closed
link-broke = broke ({ $cause })
link-to-referee-lost = { $name } is dead or cut off: the link to it { $ended }
link-to-neighbour-lost = process { $process } is dead or cut off: its link to { $me } { $ended }
link-unreachable = process { $process } is dead or cut off: { $me } cannot reach it at { $address }: { $cause }
link-to-member-lost = process { $process } is dead or cut off: its link { $ended }

## The start of a run

referee-waited-too-long = { $limit } came while waiting for { $members }
referee-waiting = waiting for { $members }
member-cannot-start = cannot start: { $cause }
member-waiting = waiting for { $name } at { $address }: { $cause }
member-waited-too-long = { $limit } came while waiting for { $name } at { $address }: { $cause }
member-cannot-join = cannot join { $name } at { $address }: { $cause }
tcp-child-only = only `run --over tcp` starts this command
tcp-run-too-large = a run over TCP is limited to { NUMBER($processes) } processes and { NUMBER($links) } links
tcp-run-of = a run of { n-processes } over TCP
tcp-cannot-spawn = cannot start a process: { $cause }
tcp-child-dead = process { $process } is dead: it ended with { $status }
tcp-children-late = the processes have not all started after { $time }
tcp-child-without-network = no network was given
mpi-lacking = this Jeton was built without MPI
mpi-lacking-help = install it again, with `--features mpi`
mpi-on-rank = on rank { $rank }: { $error }
node-other-size = the network has { n-processes }, and the cluster { NUMBER($members) } { NUMBER($members) ->
    [one] member
   *[other] members
}
node-this-member = this member

## The end of a run

node-run-over = the run is over, and the first member has its report: { $verdict }
node-run-over-at-limit = { node-run-over }, at { $limit }
node-silent-at-end = { $name } did not answer at the end, and may be dead or cut off
node-no-word = { $limit } came with no word from { $first }, which may be dead or cut off
node-at-limit = this member came to { $limit }
referee-backlog = some process has fallen millions of steps behind in its reports
referee-impossible-step = process { $process } did what it cannot do in the simulator, or a message to it was lost, doubled or reordered

## What a process did wrong. The others follow its name, as `$did`

node-failed = process { $process } { $did }
node-full-inbox = has more than { $limit } MiB of messages waiting
node-large-message = sent a message of { NUMBER($bytes) } bytes, past the limit of { $limit } MiB
node-unserialisable = sent a message that cannot be serialised: { $cause }
node-unreadable = cannot read a message from { $sender }: { $cause }
node-unreadable-type = its type needs a format with field names; remove serde's `tag`, `untagged` or `flatten`
