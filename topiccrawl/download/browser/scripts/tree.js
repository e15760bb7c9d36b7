// Walks the page as it is shown, through open shadow roots.

function childrenOf(node) {
  const assigned = node.localName === "slot" && node.assignedNodes ? node.assignedNodes() : [];
  return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
}

function parentOf(node) {
  return node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

// Calls `visit` for each element and text in order. It returns false to skip what is inside.
function walk(visit) {
  const stack = document.body ? [document.body] : [];
  while (stack.length) {
    const node = stack.pop();
    const isContent = node.nodeType === 3 || (node.nodeType === 1 && !/^(no)?script$|^style$/.test(node.localName));
    if (!isContent || visit(node) === false) continue;
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) stack.push(children[index]);
  }
}

function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

function namesOf(element) {
  return `${element.getAttribute("id") ?? ""} ${element.getAttribute("class") ?? ""}`;
}
