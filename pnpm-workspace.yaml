packages:
  - packages/*
  - bench
  - examples
  - test

# Packages name each other by plain version, so that `npm pack` gives a manifest npm can install.
linkWorkspacePackages: true
autoInstallPeers: false
confirmModulesPurge: false

# `weirkit/nest` loads these peers from the root. As devDependencies they would slow an install from git.
publicHoistPattern:
  - "@nestjs/common"
  - "@nestjs/core"

# The last tsdown for Node 20 pins a rolldown that writes invalid declarations for a field marked with `!`.
# `overrides` in package.json says the same to npm, for an install from git.
overrides:
  rolldown: 1.5.1
