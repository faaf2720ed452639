#!/usr/bin/env bash
# cluster.sh COMMAND... runs a command beside a throw-away Slurm cluster of two nodes, each with a
# pretend GPU. The cluster has a network and processes of its own, so nothing outside can reach it and
# nothing outlives it. MORE_SETTINGS is added to its slurm.conf.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
if (($$ != 1)); then
  as_user=()
  (($(id -u) == 0)) || as_user=(--user --map-current-user --keep-caps)
  exec unshare "${as_user[@]}" --net --uts --pid --mount-proc --kill-child "$0" "$@"
fi
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # Without a second address, Slurm cannot resolve localhost.
hostname localhost

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
chmod 755 "$home"
mkdir "$home"/{state,n1,n2}
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.sock
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
GresTypes=gpu
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=16821 CPUs=1 Gres=gpu:1
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=16822 CPUs=1 Gres=gpu:1
PartitionName=all Nodes=n1,n2 Default=YES State=UP
${MORE_SETTINGS:-}
END
echo "Name=gpu File=/dev/null" >"$home/gres.conf"

# bubblewrap refuses to start with the capabilities that the namespaces gave an ordinary user.
plainly=(setpriv --inh-caps=-all --ambient-caps=-all)

wait_until() {
  for _ in {1..300}; do
    eval "$1" && return
    sleep 0.1
  done
  cat "$home/log" >&2
  exit 1
}

mungekey --create --keyfile "$home/key"
munged --foreground --socket="$home/munge.sock" --key-file="$home/key" --pid-file="$home/munge.pid" \
  --seed-file="$home/seed" --origin=127.0.0.1 &>>"$home/log" &
wait_until "[[ -S $home/munge.sock ]]"
slurmctld -D -i &>>"$home/log" &
for node in n1 n2; do "${plainly[@]}" slurmd -D -N $node &>>"$home/log" & done
wait_until "sinfo --noheader --format='%D %t' 2>/dev/null | grep -qx '2 idle'"
"${plainly[@]}" "$@"
