/* The parts of libstdc++'s containers that its headers leave to the library. */

/* std::__detail::_List_node_base::_M_hook and _M_unhook. */
typedef struct ListNode {
    struct ListNode *next;
    struct ListNode *previous;
} ListNode;

void _ZNSt8__detail15_List_node_base7_M_hookEPS0_(ListNode *node, ListNode *before)
{
    node->next = before;
    node->previous = before->previous;
    before->previous->next = node;
    before->previous = node;
}

void _ZNSt8__detail15_List_node_base9_M_unhookEv(ListNode *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

/* The nodes of std::map and std::set. The tree is not balanced, which no program can tell. Its
 * header is the one red node: the parent of that is the root, and its children are the two ends. */
typedef struct TreeNode {
    int is_black;
    struct TreeNode *parent;
    struct TreeNode *children[2];
} TreeNode;

enum { LEFT, RIGHT };

static TreeNode *outermost(TreeNode *node, int side)
{
    while (node->children[side])
        node = node->children[side];
    return node;
}

static TreeNode *neighbour(TreeNode *node, int side)
{
    if (!node->is_black)
        return node->children[RIGHT];
    if (node->children[side])
        return outermost(node->children[side], !side);
    while (node->parent->is_black && node->parent->children[side] == node)
        node = node->parent;
    return node->parent;
}

TreeNode *_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(TreeNode *node)
{
    return neighbour(node, RIGHT);
}

TreeNode *_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(TreeNode *node)
{
    return neighbour(node, LEFT);
}

SAME_AS(_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base,
        _ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base);
SAME_AS(_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base,
        _ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base);

static void find_ends(TreeNode *header)
{
    for (int side = LEFT; side <= RIGHT; side++)
        header->children[side] = header->parent ? outermost(header->parent, side) : header;
}

void _ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(_Bool is_left,
                                                                       TreeNode *node,
                                                                       TreeNode *parent,
                                                                       TreeNode *header)
{
    *node = (TreeNode){1, parent};
    *(parent == header ? &header->parent : &parent->children[!is_left]) = node;
    find_ends(header);
}

TreeNode *_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(TreeNode *node,
                                                                       TreeNode *header)
{
    TreeNode *left = node->children[LEFT], *right = node->children[RIGHT], *parent = node->parent;
    if (left && right) {
        left->parent = outermost(right, LEFT);
        left->parent->children[LEFT] = left;
    }
    TreeNode *heir = right ? right : left;
    if (heir)
        heir->parent = parent;
    *(parent == header ? &header->parent : &parent->children[parent->children[RIGHT] == node]) =
        heir;
    find_ends(header);
    return node;
}

/* std::__detail::_Prime_rehash_policy::_M_next_bkt and _M_need_rehash. Any count of buckets is
 * right, so the load factor is not heeded. */
size_t _ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm(void *policy, size_t least)
{
    return least | 1;
}

typedef struct {
    _Bool is_needed;
    size_t buckets;
} Rehash;

Rehash _ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm(void *policy, size_t buckets,
                                                                 size_t held, size_t added)
{
    return (Rehash){held + added > buckets, 2 * (held + added) + 11};
}

size_t _ZSt11_Hash_bytesPKvmm(const unsigned char *bytes, size_t length, size_t hash)
{
    while (length-- > 0)
        hash = hash * 31 + *bytes++;
    return hash;
}
