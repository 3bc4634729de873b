import { Kind, valueFromASTUntyped } from 'graphql'

/** The page size of a list whose `first` is left out or null. The resolvers must use the same. */
export const DEFAULT_PAGE = 10

const LISTS = new Set(['users', 'friends'])

/**
 * The most fields that an operation can resolve. Each costs 1, and a list multiplies what is inside it by
 * its `first`. The document must be valid, which rules out fragments that spread each other in a circle.
 *
 * @param {import('graphql').DocumentNode} document
 * @param {import('graphql').OperationDefinitionNode} operation
 * @param {Record<string, unknown>} variables with their defaults filled in
 */
export function queryCost(document, operation, variables) {
  const fragments = document.definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
  /** Without this, 30 fragments that each spread the next twice would take a billion steps. */
  const known = new Map()

  /** @param {import('graphql').FieldNode} field */
  function pageSize(field) {
    const first = field.arguments?.find(({ name }) => name.value === 'first')
    return Math.max(Number((first && valueFromASTUntyped(first.value, variables)) ?? DEFAULT_PAGE), 0)
  }

  /** @type {(selection: import('graphql').SelectionNode) => number} */
  function costOf(selection) {
    if (selection.kind === Kind.INLINE_FRAGMENT) return costOfAll(selection.selectionSet)
    const name = selection.name.value
    if (selection.kind === Kind.FRAGMENT_SPREAD) {
      return costOfAll(fragments.find((fragment) => fragment.name.value === name)?.selectionSet)
    }
    return 1 + (LISTS.has(name) ? pageSize(selection) : 1) * costOfAll(selection.selectionSet)
  }

  /** @type {(set: import('graphql').SelectionSetNode | undefined) => number} */
  function costOfAll(set) {
    if (set === undefined) return 0
    if (!known.has(set)) {
      const sum = set.selections.reduce((total, selection) => total + costOf(selection), 0)
      // A cost must be finite, and lists within lists can multiply past any number.
      known.set(set, Math.min(sum, 1e9))
    }
    return known.get(set)
  }

  return costOfAll(operation.selectionSet)
}
