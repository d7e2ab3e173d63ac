// The shape of a tree view.

import { groupBy } from "../elements.js";

/** @type {WeakMap<TreeView, Map<number | null, number[]>>} */
const childrenByTree = new WeakMap();

/** @param {TreeView} tree @param {number | null} parent */
export function childrenOf(tree, parent) {
  const children = childrenByTree.get(tree) ?? groupBy([...tree.nodes.keys()], (at) => tree.nodes[at].parent);
  childrenByTree.set(tree, children);
  return children.get(parent) ?? [];
}

/** @param {TreeView} tree @param {number | null} parent @returns {number[]} */
export function depthFirst(tree, parent) {
  return childrenOf(tree, parent).flatMap((position) => [position, ...depthFirst(tree, position)]);
}

/** The nearest first. @param {TreeView} tree @param {number} position */
export function ancestors(tree, position) {
  const found = [];
  for (let at = tree.nodes[position].parent; at !== null; at = tree.nodes[at].parent) found.push(at);
  return found;
}

/** The branches to fold so that about `most` rows show: the largest stay open. @param {TreeView} tree @param {number} most */
export function smallBranches(tree, most) {
  const branches = [...tree.nodes.keys()].filter((at) => childrenOf(tree, at).length);
  branches.sort((a, b) => (tree.shares?.[b] ?? 0) - (tree.shares?.[a] ?? 0));
  let shown = childrenOf(tree, null).length;
  return new Set(
    branches.filter((at) => {
      if (shown >= most) return true;
      shown += childrenOf(tree, at).length;
      return false;
    }),
  );
}
