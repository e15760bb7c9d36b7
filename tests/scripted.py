"""Pages that scripts fill in."""

import json

from loopback import Reply, anchors, prose

MENU = "<nav><a href='/'>Home</a> <a href='/about'>About</a></nav>"
_SHOW = """const show = async () => {
  const answer = await fetch("/api" + location.pathname + location.hash.slice(2));
  app.innerHTML = answer.ok ? await answer.json() : "<p>Could not load the article. Please try again later.</p>";
};
show(); onhashchange = show;"""


def shell(menu=""):
    return f"<!doctype html><title></title>{menu}<div id=app></div><script src=/app.js></script>"


def data(value, status=200):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json"})


def story(name, links=(), subject="volcano"):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in prose(subject, name))
    return f"<article><h1>The {subject} at {name}</h1>{text}</article><ul>{anchors(links)}</ul>"


def add_shell(site, path, content, menu=""):
    """Adds a page, or a route such as `/#/guide`, whose HTML comes from a request of its script."""
    site["/app.js"] = Reply(_SHOW, headers={"Content-Type": "text/javascript"})
    site[path.partition("#")[0]] = Reply(shell(menu), headers={"ETag": '"shell"'})
    site[f"/api{path.replace('#/', '')}"] = data(content) if isinstance(content, str) else content
