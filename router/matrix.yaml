# Scope and risk choose a tier, and the tier chooses the gates. Tiers go from light to heavy.
version: 1
threshold: 0.6
tiers:
  inner: {scope: single, risk: low, gates: [shields, build, tests]}
  boundary: {scope: single, risk: high, gates: [shields, boundary, build, tests, contracts]}
  scan: {scope: cross, risk: low, gates: [scan, shields, build, tests]}
  full: {scope: cross, risk: high, gates: [scan, plan, shields, boundary, build, tests, contracts]}
