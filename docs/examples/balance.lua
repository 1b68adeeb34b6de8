-- An account's balance after each month of interest and a deposit: a scan with an operator of our
-- own, through LuaJIT's plain FFI.
--
--     luajit balance.lua [MONTHS [LIBRARY]]
local ffi = require("ffi")

ffi.cdef([[
typedef struct lw_device lw_device;
typedef struct lw_array lw_array;
typedef struct lw_function lw_function;
typedef struct lw_operator lw_operator;
typedef struct { const char *name; int32_t dtype, length; } lw_field;

const char *lw_error_message(void);
int32_t lw_dtype_find(const char *name);
int32_t lw_dtype_struct(const char *name, int32_t count, const lw_field *fields);
lw_device *lw_device_open(const char *name);
lw_function *lw_function_create(const char *name, const char *source, int32_t struct_count,
                                const int32_t *structs);
lw_operator *lw_operator_create(lw_function *combine, const void *identity, uint32_t flags);
lw_array *lw_from_host(lw_device *device, int32_t dtype, int32_t ndim, const int64_t *shape,
                       const void *source);
lw_array *lw_scan(lw_operator *op, lw_array *x, int32_t axis, const void *options);
lw_array *lw_array_field(lw_array *x, const char *name);
int32_t lw_array_read(lw_array *array, void *destination, uint64_t size);

void lw_device_release(lw_device *device);
void lw_function_release(lw_function *function_);
void lw_operator_release(lw_operator *op);
void lw_array_release(lw_array *array);

typedef struct { float factor, deposit; } month;
]])

local count = assert(tonumber(arg[1] or 12), "MONTHS must be a number")
local lw = ffi.load(arg[2] or "lanewise")

local function fail()
    error(ffi.string(lw.lw_error_message()), 0)
end

-- The collector may release handles in any order.
local function owned(handle, kind)
    if handle == nil then fail() end
    return ffi.gc(handle, lw["lw_" .. kind .. "_release"])
end

local float32 = lw.lw_dtype_find("float32")
local fields = ffi.new("lw_field[2]", {{"factor", float32}, {"deposit", float32}})
local month = lw.lw_dtype_struct("month", 2, fields)

local both = owned(lw.lw_function_create("both", [[
    month both(month first, month next) {
        month joined = {first.factor * next.factor, first.deposit * next.factor + next.deposit};
        return joined;
    }
]], 1, ffi.new("int32_t[1]", month)), "function")
local in_turn = owned(lw.lw_operator_create(both, ffi.new("month", 1, 0), 0), "operator")

-- Half a percent of interest, and a deposit that is doubled each December.
local months = ffi.new("month[?]", count)
for i = 0, count - 1 do
    months[i].factor = 1.005
    months[i].deposit = i % 12 == 11 and 200 or 100
end

local device = owned(lw.lw_device_open(nil), "device")
local x = owned(lw.lw_from_host(device, month, 1, ffi.new("int64_t[1]", count), months), "array")
local joined = owned(lw.lw_scan(in_turn, x, 0, nil), "array")
local balances = owned(lw.lw_array_field(joined, "deposit"), "array")

local read = ffi.new("float[?]", count)
if lw.lw_array_read(balances, read, ffi.sizeof(read)) ~= 0 then fail() end
for i = 0, count - 1 do print(string.format("%.2f", read[i])) end
