-- Lets URLs that wait, or ended as off-topic, be fetched next, as if they had their place in the budget.
for _, given in ipairs(args.entries) do
  local id, _, _, _, _, _, body = unpack(given)
  local url = load(URL, 'urls', id)
  if url and (url.state == WAITING or (url.state == ENDED and url.reason == 'off-topic')) then
    if url.state == WAITING then dequeue(id, url) else url.body = body end
    url.charged, url.attempts, url.deaths = 1, 0, 0
    wait_again(id, url)
  end
end
