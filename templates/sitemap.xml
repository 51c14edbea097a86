{% set outer, inner = ("sitemapindex", "sitemap") if is_index else ("urlset", "url") %}
<?xml version="1.0" encoding="utf-8"?>
<{{ outer }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for each in paths %}
<{{ inner }}><loc>{{ site.base_url }}{{ each }}</loc></{{ inner }}>
{% endfor %}
</{{ outer }}>
