/** Core's `exact.ts`, in Lua. Lua has only doubles, so a large product is built bit by bit. */
export const exact: string = `
-- The quotient, rounded down, and the remainder of (a * b + c) / divisor, for a * b + c >= 0 and a
-- divisor up to 2^52. A quotient past 2^53 is rounded, and callers only compare it or cap it.
local function divide(a, b, c, divisor)
  local product = a * b
  if product <= ${Number.MAX_SAFE_INTEGER} and product + c <= ${Number.MAX_SAFE_INTEGER} then
    local rest = (product + c) % divisor
    return (product + c - rest) / divisor, rest
  end

  local rest = c % divisor
  local quotient = (c - rest) / divisor
  -- a, doubled for each bit of b, as a quotient and a remainder of its own.
  local termRest = a % divisor
  local termQuotient = (a - termRest) / divisor
  while b > 0 do
    local odd = b % 2
    if odd == 1 then
      quotient, rest = quotient + termQuotient, rest + termRest
      if rest >= divisor then quotient, rest = quotient + 1, rest - divisor end
    end
    termQuotient, termRest = termQuotient * 2, termRest * 2
    if termRest >= divisor then termQuotient, termRest = termQuotient + 1, termRest - divisor end
    b = math.floor(b / 2)
  end
  return quotient, rest
end

-- Lua's own conversion keeps 14 digits.
local function digits(number)
  return string.format('%.0f', number)
end
`
