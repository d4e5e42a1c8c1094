"""pytest --conform"""
