// The ids and the barrier of raw kernels, with the same types on every backend.

#ifndef LW_RAW_KERNEL
#error "the prelude of this backend has no raw kernels"
#endif

#ifndef LW_FILLED
#define LW_FILLED LW_GLOBAL const
#endif

#undef lw_item_id
#undef lw_group_id
#undef lw_barrier

#define lw_item_id(axis) ((int32_t)LW_ITEM_ID(axis))
#define lw_group_size(axis) ((int32_t)LW_GROUP_SIZE(axis))
#define lw_group_id(axis) ((int64_t)LW_GROUP_ID(axis))
#define lw_group_count(axis) ((int64_t)LW_GROUP_COUNT(axis))
#define lw_global_id(axis) (lw_group_id(axis) * lw_group_size(axis) + lw_item_id(axis))
#define lw_global_size(axis) (lw_group_count(axis) * lw_group_size(axis))
#define LW_RANK                                                                                    \
    ((lw_item_id(2) * lw_group_size(1) + lw_item_id(1)) * lw_group_size(0) + lw_item_id(0))
#define lw_lane_id() (LW_RANK % 32)
#define lw_barrier() LW_FULL_BARRIER()
