-- Sends one request template until the time is up or its items run out, then waits for every answer
-- still owed. Nothing is cut off in flight, so the requests sent must match the rows exactly.
--
-- Arguments: a folder with the files head, body, items and bearers; seconds; connections; a tag
-- for this run; "cycle" or "once" for the items; then the texts that mark an expected answer, if any.

local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; int micros; } timeval;
  int gettimeofday(timeval *time, void *zone);
  int usleep(unsigned int micros);
]])

local time = ffi.new("timeval")
local function now()
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.seconds) + time.micros / 1e6
end

-- Splits a template once, so that filling it in is a single concatenation.
local function template(path)
  local parts, holes = {}, {}
  for text, name in (io.open(path):read("*a") .. "<end>"):gmatch("(.-)<(%a+)>") do
    parts[#parts + 1] = text
    parts[#parts + 1] = ""
    if name ~= "end" then holes[#holes + 1] = { #parts, name } end
  end
  return function(values)
    for _, hole in ipairs(holes) do parts[hole[1]] = values[hole[2]] end
    return table.concat(parts)
  end
end

local head, body, seconds, connections, tag, limit, marks
local items, bearers, values, calls, idle = {}, {}, {}, 0, 0
sent, started, tally, unexpected = 0, 0, {}, ""

local function check(_, _, answer)
  for index, mark in ipairs(marks) do
    if answer:find(mark, 1, true) then
      tally[index] = tally[index] + 1
      return
    end
  end
  unexpected = "answer: " .. answer:sub(1, 500)
end

function init(args)
  head, body = template(args[1] .. "/head"), template(args[1] .. "/body")
  for line in io.lines(args[1] .. "/items") do items[#items + 1] = line end
  for line in io.lines(args[1] .. "/bearers") do bearers[#bearers + 1] = line end
  seconds, connections, tag = tonumber(args[2]), tonumber(args[3]), args[4]
  limit = args[5] == "once" and #items or math.huge
  marks = { unpack(args, 6) }
  for index in ipairs(marks) do tally[index] = 0 end
  -- wrk copies answers into Lua only if this function exists.
  if #marks > 0 then response = check end
end

local function build()
  -- Scattered, as real ids are: ascending ones would flatter the indexes.
  values.fresh = bit.tohex(sent * 40503 * 4099 % 2 ^ 32) .. tag
  values.item = items[sent % #items + 1]
  values.bearer = bearers[sent % #items + 1]
  local text = body(values)
  values.length = #text
  return head(values) .. text
end

function request()
  calls = calls + 1
  -- wrk only parses the first request, and does not send it.
  if calls == 1 then return build() end
  if calls == 2 then
    -- Node accepts one connection a turn of its loop, which under load would take seconds.
    ffi.C.usleep(100000)
    started = now()
  end
  if now() - started < seconds and sent < limit then
    local text = build()
    sent = sent + 1
    return text
  end
  idle = idle + 1
  if idle == connections then
    wrk.thread:stop()
    io.stderr:write("finished\n")
  end
  return ""
end

local worker
function setup(thread) worker = thread end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    'result {"sent":%d,"answered":%d,"failed":%d,"startedAt":%f,"p50":%f,"p99":%f,"tally":[%s]}\n%s',
    worker:get("sent"), summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    worker:get("started") * 1000, latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    table.concat(worker:get("tally"), ","), worker:get("unexpected")
  ))
end
