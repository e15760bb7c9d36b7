<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title type="text">{{ title }}</title>
  <id>{{ id }}</id>
  <link rel="self" href="{{ own_url }}"/>
  <updated>{{ updated }}</updated>
  <generator>topiccrawl</generator>
  <author><name>topiccrawl</name></author>
  {% for row in rows %}
  <entry>
    <title type="text">{{ row.title or row.url }}</title>
    <id>{{ row.url }}</id>
    <link href="{{ row.url }}"/>
    <updated>{{ row.fetched_at }}</updated>
    {% if row.published %}<published>{{ row.published[:10] }}T00:00:00Z</published>{% endif %}
    <author><name>{{ row.author or row.source or row.site }}</name></author>
    <summary type="text">{{ row.summary }}</summary>
  </entry>
  {% endfor %}
</feed>
