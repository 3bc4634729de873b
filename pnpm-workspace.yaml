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
