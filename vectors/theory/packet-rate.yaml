title: Small packets fall below line rate where the clock and the width say
source: packets a second = min(rate / size, clock / ceil(size / width))
notes:
  - By default a port of 1.6 Tb/s is 256 B wide at 1.6 GHz, in the NIC and in the switch.
  - With a clock of 1 GHz, one of 800 Gb/s is 128 B wide, the least that carries the link.

scenario:
  topology: {kind: star, hosts: 2}
  link: {rate: 800Gbps, delay: 50ns}
  switch: {clock: 1GHz}
  traffic: {pattern: uniform, load: 1, size: 64B}
  measure: {from: 10us, to: 14us}

fidelities: [tlm, cycle]

let: {rate: 800, clock: 1}

variants:
  one_beat: {status: saturated, let: {size: 64, beats: 1}}
  one_full_beat: {set: {traffic.size: 128B}, let: {size: 128, beats: 1}}
  just_two_beats: {status: saturated, set: {traffic.size: 129B}, let: {size: 129, beats: 2}}
  two_beats: {set: {traffic.size: 200B}, let: {size: 200, beats: 2}}
  just_three_beats: {status: saturated, set: {traffic.size: 257B}, let: {size: 257, beats: 3}}
  just_five_beats: {set: {traffic.size: 513B}, let: {size: 513, beats: 5}}
  default_small:
    status: saturated
    set: {link.rate: 1600Gbps, switch: {}, traffic.size: 100B}
    let: {rate: 1600, clock: 1.6, size: 100, beats: 1}
  default_two_beats:
    set: {link.rate: 1600Gbps, switch: {}, traffic.size: 257B}
    let: {rate: 1600, clock: 1.6, size: 257, beats: 2}

expect:
  - what: packets delivered
    for: each
    basis: theory
    unit: Mpps
    measure: load.accepted * rate * 1000 / (8 * size)
    equals: 1000 * min(rate / (8 * size), clock / beats)
    within: 1
