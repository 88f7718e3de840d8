title: Links and hops of an n-D full mesh
source: each node has the sum of (k - 1) neighbours; 8 x 8 has 448 links and 16/9 hops
notes:
  - >
    Links are counted from the result's ports. Hops are those of uniform traffic, less the first
    router, to within four standard errors. 8 x 8 x 4 x 4 has 10,240 links.

scenario:
  topology: {kind: full-mesh, dimensions: [8, 8], local_links: 1}
  traffic: {pattern: uniform, load: 0.2, size: 400B}
  measure: {from: 0us, to: 20us}

fidelities: [tlm, cycle, lockstep]

variants:
  mesh_4x2:
    set: {topology.dimensions: [4, 2]}
    let: {nodes: 8, links: 16, hops: (3 / 4 + 1 / 2) * 8 / 7}
  mesh_8x8:
    let: {nodes: 64, links: 448, hops: 16 / 9}
    fidelities: [tlm, cycle]
  mesh_8x8x4x4:
    set: {topology.dimensions: [8, 8, 4, 4], measure.to: 2us}
    let: {nodes: 1024, links: 10240, hops: (2 * 7 / 8 + 2 * 3 / 4) * 1024 / 1023}
    fidelities: [tlm]

expect:
  - what: links between routers
    for: each
    basis: theory
    measure: count(ports.*.port) / 2 - nodes
    equals: links
  - what: mean hops
    for: each
    basis: theory
    measure: work.packet_hops / packets.delivered - 1
    equals: hops
    within: 4 * 0.8 / sqrt(packets.delivered)
