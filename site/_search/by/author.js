pullbook.receive(["6c1750a3","eF6LjlZKzEup1M3KLy5R0ok2iY3ViVbKLC7Lz0wBco3A3JzU/LTEvHQg30DHECxSVJ6eDeQax8bGcgEAzIUUqw=="])
