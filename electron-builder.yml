# Build each system's app on that system: a cross-build ships the wrong esbuild binary.
appId: dev.vera-kit.debugger
productName: Vera
extraMetadata:
  main: dist/electron.js
  # A .deb is refused without this field, and the project has no page.
  homepage: ''
directories:
  output: release
files:
  - dist
  - '!dist/types'
  - fixtures/games
  - '!**/*.test.ts'
  - schemas
  - LICENSE
# esbuild is a separate program, and it cannot be run from an archive or read the examples out of one.
asar: false
npmRebuild: false
publish: null
artifactName: vera-${version}-${os}-${arch}.${ext}
icon: electron/icon.png
extraResources:
  - from: electron/bin
    to: bin
toolsets:
  # The static runtime. The default one needs FUSE 2, which Ubuntu has not installed since 22.04.
  appimage: 1.0.3

linux:
  # Only the .deb can install the AppArmor profile that Chromium's sandbox needs on Ubuntu 24.04.
  target: [deb, AppImage, tar.gz]
  maintainer: The vera-kit authors
  executableName: vera
  category: Development
mac:
  target: [dmg, zip]
  # Apple silicon refuses an app whose signature packaging has broken, so it is signed ad hoc, with no certificate.
  # The hardened runtime would then refuse Electron's own frameworks.
  identity: '-'
  hardenedRuntime: false
  category: public.app-category.developer-tools
  # Lets Finder, the Dock and Open Recent hand us these files, without making us the app that opens them.
  extendInfo:
    CFBundleDocumentTypes:
      - CFBundleTypeName: Game, trace or scenario
        CFBundleTypeExtensions: [jsonl, gz, json, txt, yaml, ts, mts, js, mjs]
        CFBundleTypeRole: Viewer
        LSHandlerRank: Alternate
win:
  target: [nsis, zip]
