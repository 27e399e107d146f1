from django.db import migrations
from pgvector.django import VectorExtension


class Migration(migrations.Migration):
    """In the public schema, where every firm's schema can see it."""

    dependencies = [("firms", "0001_initial")]

    operations = [VectorExtension()]
