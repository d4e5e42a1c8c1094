"""x"""
def sensitivity(problem, runs, answers):
    return []
