// Writes the page as HTML, with the content of open shadow roots in its place.

const VOID = /^(area|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const LEFT_OUT = "noscript, base, template, style, meta[charset], meta[http-equiv=content-type i]";
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character]);
}

function startTag(element) {
  let tag = `<${element.localName}`;
  for (const name of element.getAttributeNames()) tag += ` ${name}="${escaped(element.getAttribute(name) ?? "")}"`;
  return `${tag}>`;
}

function snapshot(mostCharacters) {
  let html = `<!DOCTYPE html>`;
  let head = `<meta charset="utf-8"><base href="${escaped(document.baseURI.split("#")[0])}">`;
  const stack = document.documentElement ? [document.documentElement] : []; // of nodes and end tags
  while (stack.length && html.length < mostCharacters) {
    const node = stack.pop();
    if (typeof node === "string") html += node;
    else if (node.nodeType === 3) html += escaped(node.data);
    else if (node.nodeType !== 1 || node.matches(LEFT_OUT)) continue;
    else if (node.localName === "script") {
      const code = node.textContent.length > mostCharacters / 10 ? "" : node.textContent; // leaves room for the text
      html += `${startTag(node)}${code.replace(/<(?=\/script|!--)/gi, "\\u003c")}</script>`;
    } else {
      if (node.localName !== "slot") html += startTag(node);
      if (node !== document.documentElement) [html, head] = [html + head, ""];
      if (VOID.test(node.localName)) continue;
      if (node.localName !== "slot") stack.push(`</${node.localName}>`);
      const children = childrenOf(node);
      for (let index = children.length - 1; index >= 0; index--) stack.push(children[index]);
    }
  }
  return { url: location.href, html: (html + head).slice(0, mostCharacters), leavesFor };
}
