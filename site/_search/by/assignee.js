pullbook.receive(["db1778e5","eF6LjlZKzEup1M3KLy5R0ok2iY3ViVbKSc1PS8xLB/INdAzBIkXl6dlArnFsbCwXAK02D98="])
