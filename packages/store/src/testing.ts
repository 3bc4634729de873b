export { checkStore } from './testing/check-store.js'
