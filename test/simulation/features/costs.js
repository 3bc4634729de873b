export const chance = 0.5
export const reaches = ['a call is too costly']

export function plan(world, { pick }) {
  world.on('call', (call) => {
    call.cost = pick(1, 1, 1, 0, 0.5, 2, 3, 50)
  })
  world.on('answered', ({ decision }) =>
    world.reach('a call is too costly', decision?.reason === 'too-costly'),
  )
}
