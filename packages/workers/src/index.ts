export { type ServeClusterStoreOptions, serveClusterStore } from './cluster/serve.js'
export { type ClusterStoreOptions, clusterStore } from './cluster/store.js'
export { type ThreadStore, type ThreadStoreOptions, threadStore } from './threads/store.js'
