{% macro address(target) %}{{ site.base_url ~ target if site.base_url else href(target) }}{% endmacro %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>{{ name }}: pull requests and issues</title>
<updated>{{ updated }}</updated>
<link rel="self" href="{{ address(path) }}"/>
<link href="{{ address(urls.repository(name)) }}"/>
<generator>pullbook</generator>
{% for entry in entries %}
<entry><id>{{ entry.id }}</id><title>{{ entry.title }}</title><updated>{{ entry.updated }}</updated><author><name>{{ entry.author }}</name></author><link href="{{ address(entry.path) }}"/>{% for label in entry.labels %}<category term="{{ label }}"/>{% endfor %}</entry>
{% endfor %}
</feed>
