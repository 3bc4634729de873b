// Prints the exports of each specifier, as `name: typeof`. Takes `import` or `require`, then the specifiers.
const [how, ...specifiers] = process.argv.slice(2)

async function main() {
  const found = {}
  for (const specifier of specifiers) {
    const exported = how === 'import' ? await import(specifier) : require(specifier)
    found[specifier] = Object.fromEntries(
      Object.entries(exported).map(([name, value]) => [name, typeof value]),
    )
  }
  console.log(JSON.stringify(found))
}

main()
